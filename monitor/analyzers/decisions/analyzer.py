"""A meeting's polls, and the influence that they and the group's earlier ones show."""

from collections.abc import Mapping
from contextlib import suppress
from itertools import islice

from monitor.analyzer import Abstention, Analyzer, Json, Lookup, Options
from monitor.analyzers.decisions.events import EarlierPolls, OpenPoll, Round, Vote
from monitor.analyzers.decisions.poll import Poll, answers_of
from monitor.errors import BadInput, Conflict, TooLarge
from monitor.events import End, Event, MeetingInfo
from monitor.influence import Answer
from monitor.influence.answers import Panel, split
from monitor.influence.weights import fit_members, weight_rows
from monitor.language import Language
from monitor.shared import Shared

MAX_POLLS = 200
MAX_EARLIER_POLLS = 1000


class Decisions(Analyzer[Options]):
    name = "decisions"
    kinds = frozenset({"meeting", "coaching"})
    events = (OpenPoll, Round, Vote, EarlierPolls)
    audience = frozenset({"view", "vote"})

    def __init__(self, options: Options, language: Language) -> None:
        super().__init__(options, language)
        self._polls: dict[str, Poll] = {}
        self._group: str | None = None
        self._earlier: EarlierPolls | None = None
        self._ended = False
        self._influence: _Influence | None = None

    def configure(self, info: MeetingInfo, now: float | None) -> None:
        self._group, self._influence = info.group, None

    def check(self, event: Event) -> None:
        if isinstance(event, OpenPoll | Round | Vote):
            self._changed_by(event)

    def handle(self, event: Event, now: float | None) -> None:
        if isinstance(event, OpenPoll | Round | Vote):
            with suppress(BadInput):  # `check` has told the sender
                self._keep(self._changed_by(event))
        elif isinstance(event, EarlierPolls):
            self._earlier, self._influence = event, None
        elif isinstance(event, End):
            self._ended = True
            for poll in list(self._polls.values()):
                self._keep(poll.moved_to("closed"))

    def reading(self) -> Json | Abstention:
        if not self._polls and not self._earlier:
            return Abstention("No question has been put to a vote.")
        self._influence = self._influence or _Influence(self.answers())
        return {"polls": [poll.shown for poll in self._polls.values()], "influence": self._influence.shown}

    @classmethod
    def describe(cls, reading: Json) -> str:
        decided = []
        for poll in reading["polls"]:
            if last := poll["after"] or poll["before"]:
                winners = dict(zip(("first", "second"), poll["options"], strict=True))
                decided.append(f"{poll['question']} {winners.get(last['weighted'], 'Tied')}.")
        return " ".join([f"Polls: {len(reading['polls'])}.", *decided[-3:]])

    def answers(self) -> list[Answer]:
        """From the group's closed polls, in earlier meetings and in this one."""
        earlier = self._earlier.polls if self._earlier and self._earlier.group == self._group else []
        polls = [(f"earlier {number}", ballots) for number, ballots in enumerate(earlier, 1)]
        polls += [(f"poll {poll.asked.poll}", poll.ballots) for poll in self._closed()]
        return [answer for question, ballots in polls for answer in answers_of(ballots, question, self._group)]

    def memories(self) -> Mapping[str, Json]:
        polls = [poll.ballots.model_dump(mode="json") for poll in self._closed() if poll.priors and poll.posteriors]
        return {_topic(self._group): {"polls": polls}} if self._group and polls else {}

    @classmethod
    def recall(cls, options: Options, info: MeetingInfo, lookup: Lookup) -> Event | None:
        if info.group is None:
            return None
        newest_first = (poll for meeting in lookup(_topic(info.group)) for poll in reversed(meeting["polls"]))
        polls = list(islice(newest_first, MAX_EARLIER_POLLS))
        return EarlierPolls(group=info.group, polls=polls[::-1]) if polls else None

    def _closed(self) -> list[Poll]:
        return [poll for poll in self._polls.values() if poll.stage == "closed"]

    def _keep(self, poll: Poll) -> None:
        self._polls[poll.asked.poll] = poll
        if poll.stage == "closed":
            self._influence = None

    def _changed_by(self, event: OpenPoll | Round | Vote) -> Poll:
        if self._ended:
            raise Conflict("the meeting has ended, and its polls are closed")
        poll = self._polls.get(event.poll)
        if isinstance(event, OpenPoll):
            if poll and poll.asked.model_dump(exclude={"id"}) != event.model_dump(exclude={"id"}):
                raise Conflict(f"poll “{event.poll}” already asks another question")
            if not poll and len(self._polls) >= MAX_POLLS:
                raise TooLarge(f"a meeting can have at most {MAX_POLLS} polls")
            return poll or Poll(event)
        if poll is None:
            raise Conflict(f"there is no poll “{event.poll}”")
        return poll.with_vote(event) if isinstance(event, Vote) else poll.moved_to(event.round)


class _Influence(Shared):
    """The weights, for each condition that has enough questions."""

    def __init__(self, answers: list[Answer]) -> None:
        weights: list[Json] = []
        reason = "no poll has closed yet"
        for condition, part in split(answers, lambda answer: answer.condition).items():
            try:
                panel = Panel.of(part)
            except TooLarge as error:
                reason = str(error)
                continue
            fits = fit_members(panel)
            if any(None in fit.reasons for fit in fits):
                weights += [{"condition": condition} | row for row in weight_rows(panel.members, fits)]
            else:
                reason = max(fits, key=lambda fit: fit.questions).unusable or reason
        questions = len({answer.question for answer in answers})
        self.shown: Json = {"questions": questions, "weights": weights, "reason": None if weights else reason}


def _topic(group: str) -> str:
    return f"decisions:{group}"
