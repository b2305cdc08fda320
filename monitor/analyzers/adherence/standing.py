"""Places a score among earlier calls with the same script, each taken at the same point of the call."""

from statistics import median
from typing import Annotated, Literal

from pydantic import BaseModel, Field

from monitor.analyzer import Json
from monitor.events import Event

STAGE_WORDS = 50
MAX_STAGES = 40
MIN_CALLS, MAX_CALLS = 5, 200

Score = Annotated[float, Field(ge=0, le=1)]


class EarlierCall(BaseModel):
    score: Score
    stages: list[Score] = Field(max_length=MAX_STAGES, description="The running score, every 50 words or so.")


class EarlierCalls(Event):
    """The scores of earlier calls with this script. The monitor adds this event itself."""

    type: Literal["earlier_calls"] = "earlier_calls"
    script: str
    calls: list[EarlierCall] = Field(max_length=MAX_CALLS)

    def place(self, score: float, stage: int | None) -> Json | None:
        """`stage` is None once the call has ended. A call that did not last to `stage` counts by its last score."""
        scores = [
            call.score if stage is None else call.stages[min(stage, len(call.stages) - 1)]
            for call in self.calls
            if stage is None or call.stages
        ]
        if len(scores) < MIN_CALLS:
            return None
        below = sum((other < score) + (other == score) / 2 for other in scores)
        return {
            "calls": len(scores),
            "percentile": round(100 * below / len(scores)),
            "median": round(median(scores), 3),
        }
