"""The `[alignment]` settings."""

from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, model_validator

from monitor.analyzer import Options
from monitor.events import MAX_ANCHOR_CHARACTERS, Name
from monitor.language.synonyms import MAX_PHRASE_WORDS, SynonymTable
from monitor.language.words import split_words


def _phrase(text: str) -> str:
    if not 0 < len(split_words(text)) <= MAX_PHRASE_WORDS:
        raise ValueError(f"a concept must have from 1 to {MAX_PHRASE_WORDS} words")
    return text


Phrase = Annotated[Name, AfterValidator(_phrase)]


class Filter(BaseModel):
    """Keeps the utterances that are related to any concept of `include` and to none of `exclude`."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    include: list[Phrase] = Field([], max_length=20)
    exclude: list[Phrase] = Field([], max_length=20)

    @model_validator(mode="after")
    def _names_a_concept(self) -> Self:
        if not self.include and not self.exclude:
            raise ValueError("a filter needs a concept to include or to exclude")
        return self


class AlignmentOptions(Options):
    concepts: Annotated[int, Field(ge=1, le=500)] | Literal["auto"] = Field(100, description="The most key concepts.")
    source: Literal["conversation", "agenda"] = Field(
        "conversation", description="Where key concepts come from. “agenda” takes the agenda, anchor and script."
    )
    document: str | None = Field(
        None, max_length=MAX_ANCHOR_CHARACTERS, description="A text to take key concepts from, in place of `source`."
    )
    merge_variants: bool = Field(True, description="Count “attack” and “attacked” as one concept.")
    synonyms: SynonymTable = Field({}, description="Each preferred term, and the other ways to say it.")
    rivals: list[Phrase] = Field([], max_length=10, description="Options that compete for the group's attention.")
    filters: list[Filter] = Field([], max_length=10)
    window: int = Field(200, ge=20, le=1000, description="How many utterances the live reading covers.")
