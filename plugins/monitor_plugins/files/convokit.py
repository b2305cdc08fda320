"""A ConvoKit corpus: its folder, its zip or its `utterances.jsonl`. The pickles beside that file are never opened."""

from itertools import pairwise

from pydantic import AliasChoices, Field

from monitor.analyzer import Options
from monitor.plugin import Conversation, InputFile, Reader
from monitor_plugins.files.clocks import read_number, read_time
from monitor_plugins.files.folders import Member, export_folder, member_values
from monitor_plugins.files.json_values import first_object, json_values
from monitor_plugins.files.records import Record
from monitor_plugins.files.turns import Turn, at, conversation, in_time_order, tidy
from monitor_plugins.forums.discourse_posts import thread_info

REMOVED = {"[deleted]", "[removed]"}


class _Utterance(Record):
    id: str
    text: str | None
    conversation: str | None = Field(None, validation_alias=AliasChoices("conversation_id", "root"))
    speaker: str | None = Field(None, validation_alias=AliasChoices("speaker", "user"))
    reply_to: str | None = Field(None, validation_alias=AliasChoices("reply-to", "reply_to"))
    timestamp: float | str | None = Field(None, union_mode="left_to_right")

    def turn(self, place: str) -> Turn:
        time = self.timestamp
        return Turn(
            place,
            "" if self.text in REMOVED else self.text or "",
            None if self.speaker in REMOVED else self.speaker,
            start=read_number(time) if isinstance(time, float) else read_time(time) if time else None,
            id=self.id,
            reply_to=self.reply_to or None,
        )


class ConvoKitReader(Reader[Options]):
    name = "convokit"
    priority = 68

    def recognises(self, file: InputFile) -> bool:
        keys = first_object(file.text).keys()
        is_utterance = "reply-to" in keys or (keys & {"conversation_id", "root"} and keys & {"timestamp", "meta"})
        return bool(_utterances_file(file) or (is_utterance and not keys & {"type", "start"}))

    def read(self, file: InputFile) -> list[Conversation]:
        member = _utterances_file(file)
        threads: dict[str | None, list[Turn]] = {}
        for place, value in member_values(member) if member else json_values(file.text):
            with at(place):
                utterance = _Utterance.model_validate(value)
                threads.setdefault(utterance.conversation, []).append(utterance.turn(place))
        return [_conversation(name, in_time_order(turns)) for name, turns in threads.items()]


def _utterances_file(file: InputFile) -> Member | None:
    folder = export_folder(file)
    candidates = [folder / name for name in ("utterances.jsonl", "utterances.json")] if folder else []
    return next((candidate for candidate in candidates if candidate.is_file()), None)


def _conversation(name: str | None, turns: list[Turn]) -> Conversation:
    if len(turns) > 2 and all(isinstance(turn.start, float) for turn in turns):
        starts = [turn.start for turn in turns if isinstance(turn.start, float)]
        if all(later - earlier == 1 for earlier, later in pairwise(starts)):  # some corpora only count their turns
            for turn in turns:
                turn.start = None
    branches = any(turn.reply_to not in (None, before.id) for before, turn in pairwise(turns))
    return conversation(turns, thread_info(None, tidy(turns[0].text)) if branches else None, name)
