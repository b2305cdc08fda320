"""The payload of Attendee's `transcript.update` webhook as an utterance."""

from datetime import UTC, datetime

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from monitor.errors import BadInput, explain
from monitor.events import MAX_SECONDS, Utterance

_FIRST_DATE_SECONDS = 10**9


class _Transcription(BaseModel):
    model_config = ConfigDict(defer_build=True)

    transcript: str | None = None


class _Said(BaseModel):
    model_config = ConfigDict(defer_build=True)

    speaker_name: str | None = None
    speaker_uuid: str | int | None = None
    timestamp_ms: float = Field(ge=0, le=MAX_SECONDS * 1000)
    duration_ms: float | None = Field(None, ge=0, le=MAX_SECONDS)
    transcription: _Transcription | None


def attendee_utterance(data: object) -> Utterance | None:
    """None if nothing was said.

    A caption that grows is sent again under a new `idempotency_key`, with the same speaker and start and a longer
    duration. So those two are the id, and the duration is the revision.
    """
    try:
        said = _Said.model_validate(data)
        if not (text := ((said.transcription and said.transcription.transcript) or "").strip()):
            return None
        duration = round(said.duration_ms or 0)
        return Utterance(
            id=f"{said.timestamp_ms:.0f}-{said.speaker_uuid or said.speaker_name}"[:500],
            revision=duration,
            speaker=said.speaker_name,
            text=text,
            start=_time(said.timestamp_ms, said),
            end=_time(said.timestamp_ms + duration, said),
        )
    except ValidationError as error:
        raise BadInput(explain(error)) from error


def _time(milliseconds: float, said: _Said) -> datetime | float:
    is_date = said.timestamp_ms >= _FIRST_DATE_SECONDS * 1000
    return datetime.fromtimestamp(milliseconds / 1000, UTC) if is_date else milliseconds / 1000
