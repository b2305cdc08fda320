"""Gathers a cohort from transcript files, or from the store."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from datetime import date, datetime
from pathlib import Path, PurePath
from typing import TYPE_CHECKING

from monitor.analysis import Progress
from monitor.batch import corrected
from monitor.cohort.calls import GROUPINGS, Call, Cohort, find_deliverer
from monitor.cohort.roster import Entry, Roster, read_day, roster_key
from monitor.errors import BadInput
from monitor.events import Event, Utterance
from monitor.reading import read_file
from monitor.script import Script
from monitor.script.model import EVERYONE
from monitor.settings import Settings
from monitor.workspaces import SEPARATOR

if TYPE_CHECKING:
    from monitor.store import Store


class _Gatherer:
    def __init__(self, script: Script | None, speaker: str | None, roster: Roster | None) -> None:
        self._script = script
        self._speaker = speaker
        self._roster = roster or {}
        self._unmatched = dict(self._roster)
        self._scripts: dict[str, Script] = {}
        self.cohort = Cohort()

    def call(self, name: str, events: list[Event], speaker: str | None = None) -> Call:
        info, turns = corrected(events)
        script = self._script or info.script
        entry = self._entry(name)
        if script is None:
            raise BadInput("it has no script; name one with --script")
        if not turns:
            raise BadInput("nothing was said")
        if entry.variant and entry.variant not in script.variants:
            raise BadInput(f'its script has no variant "{entry.variant}"')
        stated = {key: str(value) for key, value in (info.model_extra or {}).items() if value}
        groups = {key: stated[key] for key in GROUPINGS if key in stated} | entry.groups
        lines = [(turn.speaker, turn.text.raw) for turn in turns]
        deliverer = find_deliverer(lines, script, self._speaker or speaker or script.speaker, groups.get("coach"))
        role = (self._speaker or script.speaker or EVERYONE).casefold()
        if deliverer and deliverer.casefold() not in (role, EVERYONE):
            groups.setdefault("coach", deliverer)
        day = entry.day or read_day(stated.get("date", "")) or _first_day(events)
        # Calls that each bring the same script share one copy.
        shared = self._script or self._scripts.setdefault(script.fingerprint, script)
        return Call(name, shared, lines, deliverer, groups, day, entry.variant)

    def _entry(self, name: str) -> Entry:
        """A row may give the file with or without its folders and its extension."""
        parts = PurePath(roster_key(name)).parts
        tails = ["/".join(parts[start:]) for start in range(len(parts))]
        tails.append(parts[-1].partition(SEPARATOR)[2])  # a meeting's id without its workspace
        for key in (key for tail in tails for key in (tail, tail.rpartition(".")[0])):
            if key in self._roster:
                self._unmatched.pop(key, None)
                return self._roster[key]
        if self._roster:
            self.cohort.problems.append(f"{name}: the table of calls has no row for it")
        return Entry()

    def finish(self) -> Cohort:
        self.cohort.problems += [
            f"{entry.name}: listed, but no such call was read" for entry in self._unmatched.values()
        ]
        return self.cohort


def _first_day(events: list[Event]) -> date | None:
    times = (event.start for event in events if isinstance(event, Utterance))
    return next((time.date() for time in times if isinstance(time, datetime)), None)


def files_under(paths: Iterable[Path], excluding: Collection[Path] = ()) -> Iterator[Path]:
    """Each file, and the files of each folder and its subfolders, but for hidden ones."""
    excluded = {path.resolve() for path in excluding}
    for path in paths:
        inside = (file for file in sorted(path.rglob("*")) if file.is_file())
        visible = (file for file in inside if not any(p.startswith((".", "~$")) for p in file.relative_to(path).parts))
        for file in visible if path.is_dir() else [path]:
            if (real := file.resolve()) not in excluded:
                excluded.add(real)
                yield file


def read_calls(
    files: Collection[Path],
    script: Script | None = None,
    roster: Roster | None = None,
    speaker: str | None = None,
    settings: Settings | None = None,
    progress: Progress = lambda share: None,
) -> Cohort:
    """A file that cannot be used is left out, and named in the cohort's `problems`."""
    gatherer, settings = _Gatherer(script, speaker, roster), settings or Settings()
    for number, file in enumerate(files, 1):
        try:
            conversations = read_file(file, settings)
        except BadInput as error:
            gatherer.cohort.problems.append(f"Left out {error}")
            continue
        for conversation in conversations:
            try:
                gatherer.cohort.calls.append(gatherer.call(conversation.source, conversation.events))
            except BadInput as error:
                gatherer.cohort.problems.append(f"Left out {conversation.source}: {error}")
        progress(number / len(files))
    return gatherer.finish()


def stored_calls(
    store: "Store",
    script: str | None = None,
    roster: Roster | None = None,
    speaker: str | None = None,
    workspace: str | None = None,
) -> Cohort:
    """The calls that had a script and have ended, with their ticks. `script` picks one, by its fingerprint."""
    from monitor.store.overview import Scope

    gatherer, remembered = _Gatherer(None, speaker, roster), store.remembered("adherence")
    for meeting in sorted(store.overview.meetings(Scope(workspace)), key=lambda meeting: meeting["created"]):
        memory = remembered.get(meeting["id"])
        if memory is None or (script and memory["script"] != script):
            continue
        try:
            call = gatherer.call(meeting["id"], store.events(meeting["id"]), memory["speaker"])
        except BadInput as error:
            gatherer.cohort.problems.append(f"Left out {meeting['id']}: {error}")
            continue
        day = call.day or date.fromtimestamp(meeting["created"])
        covered = None if speaker else memory["covered"]
        gatherer.cohort.calls.append(replace(call, day=day, covered=covered, variant=call.variant or memory["variant"]))
    return gatherer.finish()
