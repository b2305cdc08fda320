"""The flags of every command that feeds one live meeting."""

import inspect
import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from functools import wraps
from typing import TYPE_CHECKING, Annotated, Any

import typer

from monitor.cli import options

if TYPE_CHECKING:
    from monitor.events import MeetingInfo
    from monitor.settings import Settings


@dataclass(frozen=True)
class LiveFlags:
    meeting: Annotated[str | None, typer.Option(help="The meeting's id.  [default: a name and the time]")] = None
    title: options.Title = None
    kind: options.Kind = None
    agenda: options.Agenda = None
    anchor: options.Anchor = None
    script: options.Script = None
    port: options.Port = None
    data: options.Data = None
    config: options.Config = None
    overrides: options.Overrides = None

    def settings(self, **flags: Any) -> "Settings":
        return options.settings_from(self.config, self.overrides, port=self.port, data=self.data, **flags)

    def info(self) -> "MeetingInfo":
        return options.info_from(self.title, self.kind, self.agenda, self.anchor, self.script)

    def meeting_id(self, name: str) -> str:
        """The one that was asked for, or else a new one from the words of `name`."""
        words = re.findall(r"[^\W_]+", name[:100].lower())
        return self.meeting or "-".join([*words, datetime.now().strftime("%Y%m%d-%H%M%S")])


def with_live_flags(command: Callable[..., None]) -> Callable[..., None]:
    """The command's first parameter takes the `LiveFlags`. Typer has no groups, so it is shown them one by one."""
    _, *own = inspect.signature(command).parameters.values()
    shared = inspect.signature(LiveFlags).parameters

    @wraps(command)
    def run(**values: Any) -> None:
        flags = LiveFlags(**{name: values.pop(name) for name in shared})
        command(flags, **values)

    run.__signature__ = inspect.Signature([*own, *shared.values()])  # type: ignore[attr-defined]
    return run
