"""A Slack export: the zip, its folder, one channel's folder, or one day's file."""

import html
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from pydantic import Field

from monitor.analyzer import Options
from monitor.events import MeetingInfo
from monitor.plugin import Conversation, InputFile, Reader
from monitor_plugins.files.clocks import read_number
from monitor_plugins.files.folders import Member, export_folder, member_values, members
from monitor_plugins.files.json_values import first_object, json_values
from monitor_plugins.files.records import Record
from monitor_plugins.files.turns import Turn, at, conversation, in_time_order

SPOKEN_SUBTYPES = {None, "thread_broadcast", "reply_broadcast", "me_message", "file_share"}

_DAY_FILE = re.compile(r"\d{4}-\d\d-\d\d\.json", re.IGNORECASE)
_MARKUP = re.compile(r"<([@#!]?)([^<>|]*)(?:\|([^<>]*))?>")


class _Profile(Record):
    real_name: str | None = None
    display_name: str | None = None
    name: str | None = None

    def best(self) -> str | None:
        return self.real_name or self.display_name or self.name


class _User(_Profile):
    id: str
    is_bot: bool = False
    profile: _Profile | None = None

    def best(self) -> str | None:
        return self.real_name or (self.profile.best() if self.profile else None) or self.name


class _Note(Record):
    value: str | None = None


class _Channel(Record):
    name: str
    topic: _Note | None = None
    purpose: _Note | None = None


class _Message(Record):
    subtype: str | None = None
    user: str | None = None
    bot_id: str | None = None
    text: str | None = None
    ts: str | None = Field(None, pattern=r"^\d+(\.\d+)?$")
    thread_ts: str | None = None
    user_profile: _Profile | None = None


class SlackReader(Reader[Options]):
    name = "slack"
    priority = 70

    def recognises(self, file: InputFile) -> bool:
        if folder := export_folder(file):
            return any(_days(channel) for channel in [folder, *_channels(folder)])
        first = first_object(file.text)
        return "ts" in first and first.get("type", "message") == "message" and "speaker" not in first

    def read(self, file: InputFile) -> list[Conversation]:
        folder = export_folder(file)
        if folder is None:
            export = _Export(file.path.absolute().parent.parent)
            return [export.channel(file.path.absolute().parent.name, json_values(file.text))]
        export = _Export(folder.parent if isinstance(folder, Path) and _days(folder) else folder)
        channels = (
            [folder] if _days(folder) else [channel for channel in _channels(folder) if export.is_public(channel)]
        )
        return [
            export.channel(channel.name, (value for day in _days(channel) for value in member_values(day)))
            for channel in channels
        ]


def _days(channel: Member) -> list[Member]:
    return [member for member in members(channel) if _DAY_FILE.fullmatch(member.name) and member.is_file()]


def _channels(root: Member) -> list[Member]:
    return [member for member in members(root) if member.is_dir()]


class _Export:
    def __init__(self, root: Member) -> None:
        self.users: dict[str, _User] = {}
        self.channels: dict[str, _Channel] = {}
        self.lists_channels = (root / "channels.json").exists()
        for place, value in _values_if_present(root / "users.json"):
            with at(place):
                user = _User.model_validate(value)
            self.users[user.id] = user
        for place, value in _values_if_present(root / "channels.json"):
            with at(place):
                channel = _Channel.model_validate(value)
            self.channels[channel.name] = channel

    def is_public(self, channel: Member) -> bool:
        """Full exports also have folders of direct messages and private channels, which channels.json does not list."""
        return channel.name in self.channels or not self.lists_channels

    def channel(self, name: str, values: Iterable[tuple[str, Any]]) -> Conversation:
        turns: dict[str, Turn] = {}
        for place, value in values:
            with at(place):
                if turn := self._turn(place, _Message.model_validate(value)):
                    turns[turn.id or place] = turn
        info = MeetingInfo(kind="forum")
        if channel := self.channels.get(name):
            about = [self._text(note.value) for note in (channel.topic, channel.purpose) if note and note.value]
            with at("channels.json"):
                info = MeetingInfo(kind="forum", title=f"#{name}", anchor="\n".join(about) or None)
        return conversation(in_time_order(turns.values()), info, name)

    def _turn(self, place: str, message: _Message) -> Turn | None:
        user = self.users.get(message.user or "")
        is_bot = user.is_bot if user else message.bot_id or message.user == "USLACKBOT"
        if is_bot or message.subtype not in SPOKEN_SUBTYPES or not message.text:
            return None
        return Turn(
            place,
            self._text(message.text),
            self._name(message.user) or (message.user_profile and message.user_profile.best()) or message.user,
            start=read_number(float(message.ts)) if message.ts else None,
            id=message.ts,
            reply_to=message.thread_ts if message.thread_ts != message.ts else None,
        )

    def _name(self, user_id: str | None) -> str | None:
        user = self.users.get(user_id or "")
        return user.best() if user else None

    def _text(self, markup: str) -> str:
        def shown(match: re.Match[str]) -> str:
            sign, target, label = match.groups()
            if sign == "!":
                return label or f"@{target}"
            return sign + ((self._name(target) if sign == "@" else None) or label or target)

        return re.sub("&(?:amp|lt|gt);", lambda entity: html.unescape(entity[0]), _MARKUP.sub(shown, markup))


def _values_if_present(member: Member) -> Iterable[tuple[str, Any]]:
    return member_values(member) if member.is_file() else ()
