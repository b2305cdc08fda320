"""The script of the meeting event."""

import hashlib
import re
from difflib import get_close_matches
from typing import Annotated, Any, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, StringConstraints, model_validator

from monitor.language.synonyms import SynonymTable
from monitor.language.words import split_sentences, split_words
from monitor.shared import Shared

MAX_STEPS = 300
MAX_VARIANTS = 20
MAX_PHRASES = 500
MAX_CHARACTERS = 100_000
MAX_SENTENCES = 2000
MAX_DUE_SECONDS = 10**6
EVERYONE = "everyone"

PLACEHOLDER = re.compile(r"\{[^{}]*\}|\[[^\[\]]*\]|<[^<>]*>|_{3,}")
_CLOCK = re.compile(r"(?:(\d+):)?(\d+):([0-5]\d)")
_LENGTH = re.compile(r"(?:(\d+(?:\.\d+)?) ?m(?:in(?:ute)?s?)?)? ?(?:(\d+(?:\.\d+)?) ?(?:s(?:ec(?:ond)?s?)?)?)?")


def _seconds(value: object) -> object:
    if not isinstance(value, str):
        return value
    text = value.strip().lower()
    if clock := _CLOCK.fullmatch(text):
        return int(clock[1] or 0) * 3600 + int(clock[2]) * 60 + int(clock[3])
    if length := _LENGTH.fullmatch(text):
        return float(length[1] or 0) * 60 + float(length[2] or 0) if text else None
    raise ValueError("must be a time such as 90, 1:30 or 2 min")


def _listed(value: object) -> object:
    return [value] if isinstance(value, str) else value


def without_placeholders(wording: str) -> str:
    """Without blanks such as `{name}` or `[name]`. A wording that is all blanks keeps their names."""
    rest = PLACEHOLDER.sub("", wording)
    return " ".join(rest.split() if split_words(rest) else split_words(wording))


def slug(title: str) -> str:
    return "-".join(split_words(title))[:100]


Label = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200)]
Wording = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=10_000)]
Due = Annotated[Annotated[float, Field(gt=0, le=MAX_DUE_SECONDS)] | None, BeforeValidator(_seconds)]


class _Part(Shared, BaseModel):
    model_config = ConfigDict(frozen=True, extra="allow", coerce_numbers_to_str=True, defer_build=True)

    @model_validator(mode="after")
    def _no_misspelt_field(self) -> Self:
        for name in self.model_extra or ():
            if meant := get_close_matches(name.lower(), type(self).model_fields, n=1, cutoff=0.8):
                raise ValueError(f'"{name}" is not a field; did you mean "{meant[0]}"?')
        return self


class Step(_Part):
    id: Label
    title: Label | None = None
    text: Wording
    wordings: Annotated[list[Wording], BeforeValidator(_listed)] = Field(
        default_factory=list, max_length=20, description="Other ways to say it."
    )
    required: bool = True
    ordered: bool = Field(True, description="False for a step that may come at any point.")
    due: Due = Field(None, description="Seconds from the start by which it must be delivered.")
    variant: Label | None = Field(None, description="The one variant that has this step. Without it, all do.")

    @model_validator(mode="before")
    @classmethod
    def _short_forms(cls, step: Any) -> Any:
        if not isinstance(step, dict):
            return step
        step = dict(step)
        if "optional" in step:
            step["required"] = str(step.pop("optional")).lower() not in ("true", "yes", "1")
        wordings = step.get("text") or step.pop("wordings", None) or step.get("title")
        if wordings and isinstance(wordings, list):
            step["text"], step["wordings"] = wordings[0], step.get("wordings", wordings[1:])
        elif wordings:
            step["text"] = wordings
        return step

    @property
    def name(self) -> str:
        return self.title or self.id


class Avoid(_Part):
    """Something not to say."""

    text: Label
    instead: Label | None = None


def _phrase(value: object) -> object:
    return {"text": value} if isinstance(value, str) else value


class Script(_Part):
    title: Label | None = None
    speaker: Label | None = Field(
        None, description=f'Who delivers it, or "{EVERYONE}". Without it, the speaker who follows it most closely.'
    )
    ordered: bool = Field(True, description="False if the steps may come in any order.")
    steps: list[Step] = Field(min_length=1, max_length=MAX_STEPS)
    avoid: Annotated[list[Annotated[Avoid, BeforeValidator(_phrase)]], BeforeValidator(_listed)] = Field(
        default_factory=list, max_length=MAX_PHRASES
    )
    synonyms: SynonymTable = Field(default_factory=dict, description="A word, and the words that count as that word.")

    @model_validator(mode="before")
    @classmethod
    def _short_forms(cls, script: Any) -> Any:
        if not isinstance(script, dict):
            return script
        script = {name: value for name, value in script.items() if value != ""}  # `title:` with nothing after it
        steps = _with_ids(script.get("steps", []))
        for name, own in _variants(script.pop("variants", None) or {}).items():
            steps += [step | {"variant": name} for step in _with_ids(own)]
        return script | {"steps": steps}

    @model_validator(mode="after")
    def _usable(self) -> Self:
        seen = set()
        for step in self.steps:
            if (step.id, step.variant) in seen:
                raise ValueError(f'two steps are called "{step.id}"')
            seen.add((step.id, step.variant))
        if len(self.variants) > MAX_VARIANTS:
            raise ValueError(f"a script can have at most {MAX_VARIANTS} variants")
        steps = (step for variant in self.variants for step in self.steps_of(variant))
        wordings = "\n".join(wording for step in steps for wording in (step.text, *step.wordings))
        if len(wordings) > MAX_CHARACTERS or len(split_sentences(wordings)) > MAX_SENTENCES:
            limits = f"{MAX_CHARACTERS:,} characters and {MAX_SENTENCES:,} sentences"
            raise ValueError(f"the wordings of all variants together can have at most {limits}")
        return self

    @property
    def variants(self) -> list[str | None]:
        """Their names. A script without variants has one, called None."""
        return [*dict.fromkeys(step.variant for step in self.steps if step.variant)] or [None]

    def steps_of(self, variant: str | None) -> list[Step]:
        """The common steps and the variant's own. One of its own takes the place of a common step with the same id."""
        own = {step.id: step for step in self.steps if step.variant == variant}
        return [*{step.id: own.get(step.id, step) for step in self.steps if step.variant in (None, variant)}.values()]

    @property
    def fingerprint(self) -> str:
        """The same for calls whose scores can be compared, whoever delivers them."""
        steps = [(step.id, step.text, step.wordings, step.required, step.variant) for step in self.steps]
        return hashlib.sha256(ascii((steps, self.synonyms)).encode()).hexdigest()[:16]


def _with_ids(steps: Any) -> list[dict[str, Any]]:
    """Steps may be bare wordings, or a mapping from id to step."""
    if isinstance(steps, dict):
        steps = [{"id": key} | (step if isinstance(step, dict) else {"text": step}) for key, step in steps.items()]
    if not isinstance(steps, list) or not all(isinstance(step, dict | str | Step) for step in steps):
        raise ValueError("steps must be a list, each with an id and a text")
    whole = [{"text": step} if isinstance(step, str) else dict(step) for step in steps]
    return [{"id": slug(str(step.get("title") or "")) or f"step-{n}"} | step for n, step in enumerate(whole, 1)]


def _variants(variants: Any) -> dict[str, Any]:
    """Each variant's steps, from a mapping by name or from a list of `{name, steps}`."""
    if isinstance(variants, list) and all(isinstance(variant, dict) and "name" in variant for variant in variants):
        variants = {str(variant["name"]): variant for variant in variants}
    if not isinstance(variants, dict):
        raise ValueError("variants must be a list, each with a name and steps")
    return {name: own.get("steps", own) if isinstance(own, dict) else own for name, own in variants.items()}
