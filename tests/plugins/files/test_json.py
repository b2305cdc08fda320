"""Event files, Whisper, ConvoKit, Slack and logs of live services."""

import json
import shutil
from pathlib import Path

import pytest

from monitor.errors import BadInput
from monitor.parsing import dump_event
from monitor.reading import read_file
from tests.plugins.files.support import SAMPLES, json_lines, read, said, starts, utterances

EVENTS = [
    {"type": "meeting", "title": "Hours"},
    {"type": "utterance", "id": "b", "speaker": "Ana", "text": "Late ", "start": 9.0, "mood": {"calm": True}},
    {"type": "utterance", "id": "a", "speaker": "Ana", "text": "One\u2028line", "start": 8.5},
    {"type": "delete", "id": "b"},
    {"type": "end"},
]


@pytest.mark.parametrize(
    "text", [json_lines(*EVENTS), json.dumps(EVENTS, indent=2), json.dumps(EVENTS, ensure_ascii=False)]
)
def test_events_pass_through_unmerged_and_in_order(text: str) -> None:
    assert [dump_event(event) for event in read(text)[0].events] == EVENTS


@pytest.mark.parametrize(
    "extra", [{"ts": "1.5"}, {"conversation_id": "c", "meta": {}}, {"segments": []}, {"event": "x", "data": 1}]
)
def test_an_events_own_fields_do_not_make_it_another_format(extra: dict) -> None:
    [utterance] = utterances(json_lines({"text": "Hi", "speaker": "Ana", "start": 1, **extra}))
    assert utterance.model_extra == extra


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"text": "a"}\n\n{"text": "b"\n{"text": "c"}', "line 3: not valid JSON"),
        ('{text: "a"}', "line 1: not valid JSON"),
        ('{"text": "a"}\n{"text": "b", "start": NaN}', "line 2: start: must be seconds"),
        ('[\n {"text": "a"},\n {"text": 5}\n]', "line 3: text: Input should be a valid string"),
        ('[{"text": "a"},\n', "not closed"),
        ('{"text": "a"}\n7', "line 2: an event must be a JSON object"),
        ('{"speaker": "Ana"}', "line 1: text: Field required"),
        ('{"type": "meeting"}', "no readable turns"),
        ('{"a": ' * 500_000, "line 1: .* nested too deeply"),
        ('{"segments": [{"text": "a", "start": NaN}]}', r"segments\[0\]: start: Input should be a finite number"),
        ('{"segments": [{"text": " ", "start": 1}]}', "no readable turns"),
        ('{"type": "Turn", "end_of_turn": true}', "line 1: transcript: Field required"),
    ],
    ids=lambda value: value[:30],
)
def test_errors_name_the_line_and_field(text: str, message: str) -> None:
    with pytest.raises(BadInput, match=message):
        read(text)


def test_whisperx_segment_may_lack_a_speaker_or_words() -> None:
    segments = [
        {"start": 0, "end": 1, "text": " We need", "speaker": "SPEAKER_00", "avg_logprob": float("nan")},
        {"start": 1, "end": 2, "text": " 12 lamps.", "speaker": "SPEAKER_00", "words": [{"word": "12"}]},
        {"start": 2, "end": 3, "text": ""},
        {"start": 3, "end": 4, "text": " Yes."},
    ]
    assert said(json.dumps({"segments": segments})) == [("SPEAKER_00", "We need 12 lamps."), (None, "Yes.")]


def test_whisper_cpp_counts_milliseconds() -> None:
    assert starts(json.dumps({"transcription": [{"offsets": {"from": 1500, "to": 2000}, "text": " Hi"}]})) == [1.5]


def test_convokit_holds_many_conversations_under_old_or_new_names() -> None:
    first, second = read(
        json_lines(
            {"id": 1, "root": 1, "user": "ana", "text": "Lamps?", "reply-to": None, "timestamp": None},
            {"id": "x", "conversation_id": "x", "speaker": "cy", "text": "Hi", "timestamp": "1773135000"},
            {"id": 2, "root": 1, "user": "bo", "text": "Yes", "reply_to": 1, "timestamp": None},
            {"id": 3, "root": 1, "user": "[deleted]", "text": "No", "reply-to": 1, "timestamp": None},
        )
    )
    assert [(u.speaker, u.reply_to, u.start) for u in first.utterances] == [
        ("ana", None, None),
        ("bo", "1", None),
        (None, "1", None),
    ]
    assert (first.events[0].kind, first.events[0].anchor, second.source[-2:]) == ("forum", "Lamps?", "#x")


def test_slack_leaves_out_direct_messages_and_names_a_bad_file(tmp_path: Path) -> None:
    export = shutil.copytree(SAMPLES / "slack_export", tmp_path / "export")
    shutil.copytree(export / "reading-room", export / "D0AB12CD3")
    [channel] = read_file(export)
    assert (channel.events[0].title, channel.events[0].anchor) == ("#reading-room", "Reading room hours")
    (export / "reading-room" / "2026-03-11.json").write_text('[\n{"ts": "soon", "text": "Hi"}]')
    with pytest.raises(BadInput, match=r"2026-03-11\.json, line 2: ts"):
        read_file(export)


def deepgram(text: str, start: float, speaker: int, final: bool = True) -> dict:
    words = [{"word": word, "start": start, "end": start + 1, "speaker": speaker} for word in text.split()]
    channel = {"alternatives": [{"transcript": text, "words": words}]}
    return {"type": "Results", "is_final": final, "start": start, "duration": 1, "channel": channel}


def assemblyai(text: str, start: float, speaker: int, final: bool = True) -> dict:
    words = [{"start": start * 1000, "end": start * 1000 + 500}]
    turn = {"turn_order": speaker, "speaker_label": speaker, "transcript": text, "words": words}
    return {"type": "Turn", "end_of_turn": final, **turn}


def attendee(text: str, start: float, speaker: int) -> dict:
    data = {"speaker_name": f"Speaker {speaker}", "timestamp_ms": (1773135000 + start) * 1000, "duration_ms": 500}
    data["transcription"] = {"transcript": text}
    return {"trigger": "transcript.update", "idempotency_key": str(start), "bot_id": "b", "data": data}


def recall(text: str, start: float, speaker: int, event: str = "transcript.data") -> dict:
    words = [{"text": word, "start_timestamp": {"relative": start}} for word in text.split()]
    participant = {"id": speaker, "name": f"Speaker {speaker}"}
    return {"event": event, "data": {"bot": {"id": "b"}, "data": {"words": words, "participant": participant}}}


def vexa(text: str, start: float, speaker: int) -> dict:
    segment = {"speaker": f"Speaker {speaker}", "text": text, "absolute_start_time": f"2026-03-10T09:30:0{start}Z"}
    return {"type": "transcript.mutable", "meeting": {"id": 7}, "payload": {"segments": [segment]}}


@pytest.mark.parametrize(
    "messages",
    [
        [deepgram("Wee", 0, 0, False), deepgram("We need", 0, 0), deepgram("lamps.", 1, 0), deepgram("Yes.", 4, 1)],
        [{"type": "Begin"}, assemblyai("we", 0, 0), assemblyai("We need lamps.", 0, 0), assemblyai("Yes.", 4, 1)],
        [attendee("We need lamps.", 0, 0), attendee("Yes.", 4, 1), attendee("Yes.", 4, 1)],
        [recall("We", 0, 0, "transcript.partial_data"), recall("We need lamps.", 0, 0), recall("Yes.", 4, 1)],
        [{"type": "subscribed"}, vexa("We need lambs.", 0, 0), vexa("Yes.", 4, 1), vexa("We need lamps.", 0, 0)],
    ],
    ids=["deepgram", "assemblyai", "attendee", "recall", "vexa"],
)
def test_logs_of_live_services(messages: list[dict]) -> None:
    text = json_lines(*messages)
    assert (said(text), starts(text)) == ([("Speaker 0", "We need lamps."), ("Speaker 1", "Yes.")], [0, 4])
