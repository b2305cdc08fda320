"""Which steps the calls of a cohort delivered."""

import random
from collections import defaultdict
from collections.abc import Sequence

from monitor.analysis import Progress
from monitor.analyzer import Json
from monitor.analyzers.adherence import label, steps_delivered
from monitor.cohort.calls import Call
from monitor.language import Language

# Checking a call needs the model, and costs far more than the paper's measures of it.
ALL_UP_TO, SAMPLE = 100, 25


def covered_steps(calls: Sequence[Call], model: str, limit: int | None, progress: Progress) -> list[list[str] | None]:
    """Each call's steps: those ticked live, or else found now. None for a call outside the random sample of `limit`."""
    covered = [call.covered for call in calls]
    unchecked = [number for number, steps in enumerate(covered) if steps is None]
    if limit is None:
        limit = len(unchecked) if len(unchecked) <= ALL_UP_TO else SAMPLE
    if chosen := random.Random(0).sample(unchecked, min(limit, len(unchecked))):
        language = Language(model)
        for done, number in enumerate(chosen, 1):
            call = calls[number]
            covered[number] = steps_delivered(call.script, call.variant, call.delivered, language)
            progress(done / len(chosen))
    return covered


def step_rows(calls: Sequence[Call], covered: Sequence[list[str] | None], variants: Sequence[str | None]) -> list[Json]:
    """For each step, how many of the checked calls delivered it: over all coaches (None), then for each coach."""
    outcomes: dict[tuple[str | None, int, str], list[bool]] = defaultdict(list)
    about: dict[tuple[int, str], Json] = {}
    scripts: dict[int, str] = {}
    for call, steps, variant in zip(calls, covered, variants, strict=True):
        script = scripts.setdefault(id(call.script), call.script.title or f"Script {len(scripts) + 1}")
        for step in call.script.steps_of(variant) if steps is not None else ():
            key = (id(call.script), step.id)
            about.setdefault(key, {"script": script, "step": step.id, "title": label(step), "required": step.required})
            for coach in {None, call.groups.get("coach")}:
                outcomes[coach, *key].append(step.id in (steps or ()))
    return [
        about[script, step] | {"coach": coach, "calls": len(done), "covered": sum(done), "share": sum(done) / len(done)}
        for (coach, script, step), done in sorted(outcomes.items(), key=lambda item: item[0][0] or "")
    ]
