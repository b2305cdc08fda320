"""The events of a poll."""

from typing import Annotated, ClassVar, Literal, Self

from pydantic import AfterValidator, BaseModel, Field, StrictInt, StringConstraints

from monitor.errors import Forbidden
from monitor.events import Event, Id, Name, Role

Stage = Literal["before", "discussion", "after", "closed"]
Probability = Annotated[float, Field(ge=0, le=1)]


def _different(options: tuple[str, str]) -> tuple[str, str]:
    if options[0].casefold() == options[1].casefold():
        raise ValueError("the two options must differ")
    return options


def _as_probability(confidence: float) -> float:
    if not (0.5 <= confidence <= 1 or 50 <= confidence <= 100):
        raise ValueError("must be from 0.5 to 1, or from 50 to 100 as a percentage")
    return confidence if confidence <= 1 else confidence / 100


class OpenPoll(Event):
    """Asks a question, and opens its first round."""

    type: Literal["poll"] = "poll"
    poll: Id
    question: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=1000)]
    options: Annotated[tuple[Name, Name], AfterValidator(_different)]
    condition: Name | None = Field(None, description="Influence is estimated for each condition, and compared.")


class Round(Event):
    """Moves a poll on. It never moves back, so a round whose result was shown cannot reopen."""

    type: Literal["round"] = "round"
    poll: Id
    round: Literal["discussion", "after", "closed"]


class Vote(Event):
    """A member's answer. A later one in the same round replaces it."""

    senders: ClassVar[frozenset[Role]] = frozenset({"vote"})

    type: Literal["vote"] = "vote"
    poll: Id
    member: Name | None = Field(None, description="Through a link, this is the link's name.")
    choice: StrictInt | Name = Field(description="The option's text, or 0 for the first and 1 for the second.")
    confidence: Annotated[float, Field(strict=True), AfterValidator(_as_probability)]
    round: Literal["before", "after"] | None = Field(None, description="If given, a late vote cannot land in another.")

    def sent_by(self, link: str, name: str | None) -> Self:
        if name is None:
            raise Forbidden("This link has no name, so it cannot vote. Ask for a link of your own.")
        return super().sent_by(link, name).model_copy(update={"member": name})


class Ballots(BaseModel):
    """A closed poll without its words: each member's probability for the first option, before and after."""

    condition: Name | None = None
    answers: dict[Name, tuple[Probability | None, Probability | None]]


class EarlierPolls(Event):
    """What the same group answered in other meetings. The monitor adds this event itself."""

    type: Literal["earlier_polls"] = "earlier_polls"
    group: Name
    polls: list[Ballots]
