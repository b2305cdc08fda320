"""The messages of Vexa's websocket as events."""

from typing import Any

from pydantic import ValidationError

from monitor.errors import BadInput, explain
from monitor.events import Delete, Utterance
from monitor_plugins.revisions import Revisions


class VexaTranscript:
    """One meeting's segments. A draft is provisional text, a changed segment a correction, and a repeat nothing."""

    def __init__(self, first_revision: int = 0) -> None:
        self._revisions = Revisions(first_revision)

    def events(self, message: dict[str, Any]) -> list[Utterance | Delete]:
        """What a message adds. Those that hold no speech, such as `meeting.status`, add nothing."""
        try:
            if message.get("type") == "transcript_retract":
                return [Delete(id=retracted) for retracted in message["segment_ids"] if retracted in self._revisions]
            utterances = [_utterance(segment, message.get("speaker"), final) for segment, final in _segments(message)]
        except ValidationError as error:
            raise BadInput(explain(error)) from error
        except KeyError as error:
            raise BadInput(f"{error.args[0]}: Field required") from error
        except (AttributeError, TypeError) as error:
            raise BadInput(f"this is not laid out as Vexa's {message.get('type')} message") from error
        events: list[Utterance | Delete] = []
        for utterance in utterances:
            if not utterance.text:
                continue
            if not utterance.final:
                events += [] if utterance.id in self._revisions else [utterance]
            elif news := self._revisions.news(utterance):
                events.append(news)
        return events


def _segments(message: dict[str, Any]) -> list[tuple[dict[str, Any], bool]]:
    match message.get("type"):
        case "transcript":
            confirmed, pending = message.get("confirmed") or [], message.get("pending") or []
            return [(segment, True) for segment in confirmed] + [(segment, False) for segment in pending]
        case "transcription_segment":
            segments = [message]
        case "transcript.mutable" | "transcript.finalized":  # older servers
            segments = message["payload"]["segments"]
        case _:
            segments = []
    return [(segment, segment.get("completed") is not False) for segment in segments]


def _utterance(segment: dict[str, Any], speaker: str | None, final: bool) -> Utterance:
    # Seconds count from the start of the bot's session, which begins again if it rejoins, so dates come first.
    keys = [("absolute_start_time", "absolute_end_time"), ("start", "end"), ("start_time", "end_time")]
    start, end = next(((segment[a], segment.get(b)) for a, b in keys if segment.get(a) is not None), (None, None))
    speaker = segment.get("speaker") or speaker
    return Utterance(
        id=segment.get("segment_id") or f"at:{start}",
        speaker=speaker,
        text=(segment["text"] or "").strip(),
        start=start,
        end=end if isinstance(end, str) == isinstance(start, str) and end and end >= start else None,
        final=final,
    )
