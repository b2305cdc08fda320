"""Participants' anonymous answers to the two questions of Murray (2019), asked when a meeting has ended."""

from collections import Counter
from hashlib import sha256
from typing import Annotated, ClassVar, Literal, Self

from pydantic import Field

from monitor.analyzer import Abstention, Analyzer, Json, Options
from monitor.errors import TooLarge
from monitor.events import Event, Role
from monitor.language import Language

LOWEST_RATING, HIGHEST_RATING = 1, 7
MIN_ANSWERS_SHOWN = 3
MAX_ANSWERS = 10_000

Answer = Annotated[int, Field(ge=LOWEST_RATING, le=HIGHEST_RATING, strict=True)]


class Rating(Event):
    """One person's answers, from 1 (strongly disagree) to 7 (strongly agree)."""

    senders: ClassVar[frozenset[Role]] = frozenset({"vote"})

    type: Literal["rating"] = "rating"
    overload: Answer = Field(description="There was too much information.")
    information_use: Answer = Field(description="All available information is being used.")

    def sent_by(self, link: str, name: str | None) -> Self:
        """Keeps neither the link, which may be one person's, nor any field that could name the sender."""
        # The digest keeps an id of any length within the limit, and hides a name that was used as one.
        id = self.id and f"rating:{sha256(self.id.encode()).hexdigest()[:32]}"
        return type(self)(id=id, overload=self.overload, information_use=self.information_use)


class Ratings(Analyzer[Options]):
    """Shows the means only once there are enough answers to hide among."""

    name = "ratings"
    kinds = frozenset({"meeting", "coaching"})
    events = (Rating,)

    def __init__(self, options: Options, language: Language) -> None:
        super().__init__(options, language)
        self._answers = 0
        self._totals: Counter[str] = Counter()

    def check(self, event: Event) -> None:
        if self._answers >= MAX_ANSWERS:
            raise TooLarge(f"a meeting can have at most {MAX_ANSWERS:,} ratings")

    def handle(self, event: Event, now: float | None) -> None:
        if isinstance(event, Rating):
            self._answers += 1
            self._totals.update(overload=event.overload, information_use=event.information_use)

    def reading(self) -> Json | Abstention:
        if not self._answers:
            return Abstention("No one has rated this meeting.")
        shown = self._answers >= MIN_ANSWERS_SHOWN
        means = {name: round(total / self._answers, 1) if shown else None for name, total in self._totals.items()}
        return {"answers": self._answers, **means}

    @classmethod
    def describe(cls, reading: Json) -> str:
        if reading["overload"] is None:
            return f"{reading['answers']} of the {MIN_ANSWERS_SHOWN} answers needed to show means"
        return "{answers} answers: too much information {overload} of 7, all of it used {information_use}".format(
            **reading
        )
