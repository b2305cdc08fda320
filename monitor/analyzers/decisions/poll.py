"""One question, its votes, and what may be shown of them."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import get_args

from monitor.analyzer import Json
from monitor.analyzers.decisions.events import Ballots, OpenPoll, Stage, Vote
from monitor.errors import BadInput, Conflict, TooLarge
from monitor.influence import Answer
from monitor.influence.outcomes import outcome
from monitor.shared import Shared

MAX_VOTERS = 200
STAGES = get_args(Stage)


@dataclass(frozen=True)
class Poll(Shared):
    asked: OpenPoll
    stage: Stage = "before"
    priors: dict[str, float] = field(default_factory=dict)
    posteriors: dict[str, float] = field(default_factory=dict)

    def moved_to(self, stage: Stage) -> "Poll":
        if STAGES.index(stage) < STAGES.index(self.stage):
            raise Conflict(f"this poll is already at “{self.stage}”, and cannot go back")
        return replace(self, stage=stage)

    def with_vote(self, vote: Vote) -> "Poll":
        if self.stage not in ("before", "after") or vote.round not in (None, self.stage):
            raise Conflict("this round of the poll is not open")
        if vote.member is None:
            raise BadInput("member: a vote must say whose it is")
        if len({*self.priors, *self.posteriors, vote.member}) > MAX_VOTERS:
            raise TooLarge(f"a poll can have at most {MAX_VOTERS} voters")
        cast = {vote.member: round(vote.confidence if self._is_first(vote.choice) else 1 - vote.confidence, 9)}
        if self.stage == "before":
            return replace(self, priors=self.priors | cast)
        return replace(self, posteriors=self.posteriors | cast)

    @cached_property
    def ballots(self) -> Ballots:
        members = self.priors | self.posteriors
        answers = {member: (self.priors.get(member), self.posteriors.get(member)) for member in members}
        return Ballots(condition=self.asked.condition, answers=answers)

    @cached_property
    def shown(self) -> Json:
        """While a round is open this tells who has voted and nothing else. Later it ties no vote to a name."""
        voting = {"before": self.priors, "after": self.posteriors}.get(self.stage)
        answers = answers_of(self.ballots, self.asked.poll) if voting is None else []
        moves = [[each.prior, each.posterior] for each in answers if None not in (each.prior, each.posterior)]
        return {
            **self.asked.model_dump(mode="json", include={"poll", "question", "options", "condition"}),
            "round": self.stage,
            "voted": sorted(self.priors | self.posteriors if voting is None else voting),
            **outcome(answers),
            "moves": sorted(moves),
        }

    def _is_first(self, choice: int | str) -> bool:
        for index, option in enumerate(self.asked.options):
            if choice == index or (isinstance(choice, str) and choice.casefold() == option.casefold()):
                return index == 0
        raise BadInput("choice: must be the text of one of the poll's options, or 0 or 1")


def answers_of(ballots: Ballots, question: str, group: str | None = None) -> list[Answer]:
    return [Answer(member, question, *both, group, ballots.condition) for member, both in ballots.answers.items()]
