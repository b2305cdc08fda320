"""Whether enough of the talk has a speaker for analyses of who says what."""

from dataclasses import dataclass

from monitor.analyzer import Abstention, Turn

MAX_UNNAMED_SHARE = 1 / 3
TOO_FEW_NAMED = Abstention("Needs named speakers for at least two thirds of the talk.")


@dataclass(slots=True)
class Attribution:
    """Speech recognition leaves the speaker out where it cannot tell voices apart."""

    seconds: float = 0
    unnamed_seconds: float = 0

    def add(self, turn: Turn) -> None:
        self.seconds += turn.seconds
        if turn.speaker is None:
            self.unnamed_seconds += turn.seconds

    @property
    def is_enough(self) -> bool:
        return self.unnamed_seconds <= MAX_UNNAMED_SHARE * self.seconds
