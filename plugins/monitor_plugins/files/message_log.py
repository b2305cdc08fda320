"""Logs of the messages of live services, one a line: Vexa, Attendee, Recall, Deepgram and AssemblyAI."""

from collections.abc import Callable, Iterator
from itertools import groupby, islice
from typing import Any

from pydantic import ValidationError

from monitor.analyzer import Options
from monitor.errors import BadInput
from monitor.events import Utterance
from monitor.plugin import Conversation, InputFile, Reader
from monitor_plugins.bots.attendee_messages import attendee_utterance
from monitor_plugins.bots.vexa_messages import VexaTranscript
from monitor_plugins.files.json_values import first_object, json_values
from monitor_plugins.files.turns import Turn, at, conversation, in_time_order, merge_cues

Message = dict[str, Any]
VEXA_TYPES = ("transcript", "transcript.mutable", "transcription_segment", "subscribed", "meeting.status")


class _Log:
    """One meeting's final turns. A turn that is sent again replaces the one under the same key."""

    def __init__(self) -> None:
        self.turns: dict[object, Turn] = {}
        self.revisions: dict[str | None, int] = {}
        self.vexa = VexaTranscript()


def _vexa(log: _Log, place: str, message: Message) -> None:
    for event in log.vexa.events(message):
        if not isinstance(event, Utterance):
            log.turns.pop(event.id, None)
        elif event.final:
            log.turns[event.id] = Turn(place, event.text, event.speaker, event.start, event.end, event.id)


def _attendee(log: _Log, place: str, message: Message) -> None:
    if message["trigger"] == "transcript.update" and (said := attendee_utterance(message["data"])):
        turn = Turn(place, said.text, said.speaker, said.start, said.end)
        if said.revision >= log.revisions.get(said.id, 0):
            log.turns[said.id], log.revisions[said.id] = turn, said.revision


def _recall(log: _Log, place: str, message: Message) -> None:
    if message["event"] == "transcript.data" and (words := (data := message["data"]["data"])["words"]):
        start, end = words[0]["start_timestamp"]["relative"], (words[-1].get("end_timestamp") or {}).get("relative")
        text = " ".join(word["text"] for word in words)
        participant = data["participant"]
        log.turns[participant.get("id"), start, text] = _turn(place, text, participant.get("name"), start, end)


def _deepgram(log: _Log, place: str, message: Message) -> None:
    if message["type"] != "Results" or not message["is_final"]:
        return
    best = message["channel"]["alternatives"][0]
    runs = [list(words) for _, words in groupby(best.get("words") or [], lambda word: word.get("speaker"))]
    if len(runs) > 1:
        texts = [" ".join(word.get("punctuated_word") or word["word"] for word in words) for words in runs]
    else:
        texts = [best["transcript"]]
    whole = [{"start": message["start"], "end": message["start"] + message["duration"]}]
    for text, words in zip(texts, runs or [whole], strict=True):
        speaker = _label(words[0].get("speaker"))
        log.turns[len(log.turns)] = _turn(place, text, speaker, words[0]["start"], words[-1]["end"])


def _assemblyai(log: _Log, place: str, message: Message) -> None:
    # With `format_turns`, a finished turn comes twice, and the formatted one last.
    if message["type"] == "Turn" and message["end_of_turn"]:
        words = message.get("words")
        start, end = (words[0]["start"] / 1000, words[-1]["end"] / 1000) if words else (None, None)
        label = _label(message.get("speaker_label"))
        log.turns[message["turn_order"]] = _turn(place, message["transcript"], label, start, end)


def _turn(place: str, text: Any, speaker: Any, start: Any, end: Any) -> Turn:
    said = Utterance(text=text or "", speaker=speaker, start=start, end=end)
    return Turn(place, said.text, said.speaker, said.start, said.end)


def _label(speaker: object) -> str | None:
    return None if speaker in (None, "UNKNOWN") else f"Speaker {speaker}"


def _service(message: Message) -> Callable[[_Log, str, Message], None] | None:
    if "data" in message and message.keys().isdisjoint(("type", "text")):
        return _attendee if "trigger" in message else _recall if "event" in message else None
    if message.get("type") in ("Results", "Metadata", "UtteranceEnd"):
        return _deepgram
    if message.get("type") in ("Begin", "Turn"):
        return _assemblyai
    return _vexa if message.get("type") in VEXA_TYPES else None


def _meeting(message: Message) -> object:
    if isinstance(meeting := message.get("meeting"), dict):
        return meeting.get("id")
    return message.get("bot_id") or (message.get("data") or {}).get("bot", {}).get("id")


class MessageLogReader(Reader[Options]):
    name = "message_log"
    priority = 66

    def recognises(self, file: InputFile) -> bool:
        first = first_object(file.text)
        return bool(_service(first)) or first.get("type") == "SpeechStarted"

    def read(self, file: InputFile) -> list[Conversation]:
        service = next(filter(None, (_service(message) for _, message in islice(_messages(file), 100))), _vexa)
        logs: dict[str, _Log] = {}
        for place, message in _messages(file):
            with at(place):
                try:
                    meeting = str(_meeting(message))
                    service(logs.get(meeting) or logs.setdefault(meeting, _Log()), place, message)
                except (BadInput, ValidationError):
                    raise
                except KeyError as error:
                    raise BadInput(f"{error.args[0]}: Field required") from error
                except (AttributeError, IndexError, OverflowError, TypeError, ValueError) as error:
                    raise BadInput("a field has the wrong type") from error
        arrange = merge_cues if service is _deepgram else in_time_order  # Deepgram cuts sentences into pieces
        return [conversation(arrange(log.turns.values()), name=name) for name, log in logs.items()]


def _messages(file: InputFile) -> Iterator[tuple[str, Message]]:
    for place, message in json_values(file.text):
        if not isinstance(message, dict):
            raise BadInput(f"{place}: a message must be a JSON object")
        yield place, message
