"""The calls of a cohort, and whose speech counts in each."""

from collections import defaultdict
from dataclasses import dataclass, field
from datetime import date

from monitor.errors import BadInput
from monitor.language import Language
from monitor.language.text import NO_MODEL
from monitor.script import Script
from monitor.script.model import EVERYONE

GROUPINGS = ("study", "site", "coach")

Line = tuple[str | None, str]
"""A speaker and what they said."""


@dataclass(frozen=True, slots=True)
class Call:
    name: str
    script: Script
    lines: list[Line]
    deliverer: str | None
    groups: dict[str, str] = field(default_factory=dict)
    """Its study, site and coach, where they are known."""
    day: date | None = None
    variant: str | None = None
    """The variant that it was meant to follow. Without it, the closest is taken."""
    covered: list[str] | None = None
    """The steps ticked while it was live."""

    @property
    def delivered(self) -> list[str]:
        return [text for speaker, text in self.lines if self.deliverer in (speaker, EVERYONE)]


@dataclass(slots=True)
class Cohort:
    calls: list[Call] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    """What was left out or could not be matched, and why."""


def find_deliverer(lines: list[Line], script: Script, named: str | None, coach: str | None) -> str | None:
    """The speaker with the deliverer's name or else the coach's. If none is named, whoever uses most of the script."""
    speakers = {speaker.casefold(): speaker for speaker, _ in lines if speaker}
    if named and named.casefold() == EVERYONE:
        return EVERYONE
    for name in (named, coach):
        if name and name.casefold() in speakers:
            return speakers[name.casefold()]
    if named:
        heard = f"speakers heard: {', '.join([*speakers.values()][:10])}" if speakers else "it names no speakers"
        raise BadInput(f'no speaker is called "{named}" ({heard})')
    read = Language(NO_MODEL).read
    scripted = set(read(" ".join(step.text for step in script.steps)).terms)
    said = defaultdict(list)
    for speaker, text in lines:
        said[speaker].append(text)
    return max(said, key=lambda speaker: len(scripted.intersection(read(" ".join(said[speaker])).terms)))
