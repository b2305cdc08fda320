"""Scripted calls with the steps that each delivered, and ways to damage them.

FloDial (Raghu et al. 2021) and STAR (Mosig et al. 2020) come from `--data`. The calls in `calls/` were written and
labelled by a language model: `@id` opens a step, `@-` opens unrelated talk, and `===` parts the calls.
"""

import gzip
import json
import random
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import Path
from typing import Any

from monitor.script import Script, read_script

COACHING = Path(__file__).with_name("calls")
UNRELATED = "-"


@dataclass(frozen=True)
class Line:
    speaker: str
    text: str
    step: str | None = None
    """The step that it belongs to, where that is known, or UNRELATED."""


@dataclass(frozen=True)
class ScriptedCall:
    corpus: str
    family: str
    """Names the script that it came with. Calls of one family stay on one side of a split."""
    script: Script
    lines: list[Line]
    delivered: frozenset[str]

    @property
    def own(self) -> list[int]:
        """Where the deliverer speaks."""
        return [number for number, line in enumerate(self.lines) if line.speaker == self.script.speaker]

    def events(self) -> list[dict[str, Any]]:
        said = [{"id": str(n), "speaker": line.speaker, "text": line.text} for n, line in enumerate(self.lines)]
        return [{"type": "meeting", "kind": "coaching", "script": self.script}, *said, {"type": "end"}]


def public_calls(data: Path) -> list[ScriptedCall]:
    calls = []
    for name, steps in sorted(json.loads((data / "scripts/labels.json").read_text(encoding="utf-8")).items()):
        info, *said = map(json.loads, (data / f"scripts/{name}.jsonl").read_text(encoding="utf-8").splitlines())
        lines = [Line(utterance["speaker"], utterance["text"]) for utterance in said]
        script = Script(**info["script"])
        calls.append(ScriptedCall(name.split("-")[0], script.fingerprint, script, lines, frozenset(steps)))
    return calls


def coaching_calls(folder: Path = COACHING) -> list[ScriptedCall]:
    calls = []
    for path in sorted(folder.glob("*.md")):
        script = read_script(path.read_bytes())
        for call in path.with_suffix(".txt").read_text(encoding="utf-8").split("===\n"):
            lines, step = [], None
            for line in call.splitlines():
                if line.startswith("@"):
                    step = line[1:]
                else:
                    speaker, text = line.split(": ", 1)
                    lines.append(Line(speaker, text, step))
            delivered = frozenset(line.step for line in lines if line.step and line.step != UNRELATED)
            calls.append(ScriptedCall("coaching", path.stem, script, lines, delivered))
    return calls


def unrelated_talk(data: Path) -> list[list[str]]:
    """Stretches of small talk (TIAGE, Xie et al. 2021) and of research meetings (ICSI, Janin et al. 2003)."""
    with gzip.open(data / "smalltalk.jsonl.gz", "rt", encoding="utf-8") as file:
        stretches = [[said["text"] for said in json.loads(line)["utterances"][2:]] for line in file]
    for path in sorted((data / "meetings/icsi").glob("*.gz")):
        with gzip.open(path, "rt", encoding="utf-8") as file:
            said = [json.loads(line)["text"] for line in file]
        stretches += [said[start : start + 12] for start in range(50, min(len(said) - 12, 350), 30)]
    return [stretch for stretch in stretches if len(stretch) >= 8]


def with_unrelated_talk(call: ScriptedCall, talk: list[str], rng: random.Random) -> ScriptedCall:
    lines = list(call.lines)
    for text in talk:
        lines.insert(rng.randint(0, len(lines)), Line(str(call.script.speaker), text, UNRELATED))
    return replace(call, lines=lines)


def without_step(call: ScriptedCall, step: str) -> ScriptedCall:
    return replace(call, lines=[line for line in call.lines if line.step != step], delivered=call.delivered - {step})


def in_fragments(call: ScriptedCall, rng: random.Random) -> ScriptedCall:
    """As a speech recogniser gives it: a few words at a time."""
    lines = []
    for line in call.lines:
        words, size = line.text.split(), rng.randint(4, 8)
        lines += [replace(line, text=" ".join(words[start : start + size])) for start in range(0, len(words), size)]
    return replace(call, lines=lines)


def in_long_turns(call: ScriptedCall) -> ScriptedCall:
    """As a transcriber gives it: one utterance until the speaker or the step changes."""
    turns = groupby(call.lines, key=lambda line: (line.speaker, line.step))
    return replace(call, lines=[Line(who, " ".join(line.text for line in own), step) for (who, step), own in turns])


def run_together(call: ScriptedCall, rng: random.Random) -> ScriptedCall:
    """The deliverer's utterances joined in twos and threes, so that one holds several steps."""
    own, lines = [call.lines[number] for number in call.own if call.lines[number].step != UNRELATED], []
    while own:
        joined, own = own[: (size := rng.randint(2, 3))], own[size:]
        steps = {line.step for line in joined}
        text = " ".join(line.text if line.text.endswith((".", "?", "!")) else f"{line.text}." for line in joined)
        lines.append(Line(joined[0].speaker, text, steps.pop() if len(steps) == 1 else None))
    return replace(call, lines=lines)


def only_unrelated_talk(call: ScriptedCall, talk: list[str]) -> ScriptedCall:
    lines = [Line(str(call.script.speaker), text, UNRELATED) for text in talk]
    return replace(call, lines=lines, delivered=frozenset())


def with_few_steps(call: ScriptedCall, rng: random.Random) -> ScriptedCall:
    """Held against part of its script, perhaps in another order, so that talk on other steps must tick nothing."""
    steps = call.script.steps
    likely = [step for step in steps if step.id in call.delivered or rng.random() < 0.3] or steps
    kept = rng.sample(likely, rng.randint(1, min(6, len(likely))))
    if rng.random() < 0.5:
        kept.sort(key=steps.index)
    script = call.script.model_copy(update={"steps": kept})
    return replace(call, script=script, delivered=call.delivered & {step.id for step in kept})
