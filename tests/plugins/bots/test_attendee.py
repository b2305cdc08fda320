import base64
import hmac
import json
from uuid import uuid4

import pytest

from monitor_plugins.bots import attendee
from tests.plugins.network import monitor_in, until

KEY = b"k" * 32
SETTINGS = {"secret": base64.b64encode(KEY).decode()}
MEETING = "attendee-bot_1"


@pytest.fixture
async def monitor(tmp_path):
    async with monitor_in(tmp_path, attendee=SETTINGS) as running:
        yield running


def webhook(trigger, bot="bot_1", **data):
    return {"trigger": trigger, "idempotency_key": str(uuid4()), "bot_id": bot, "bot_metadata": None, "data": data}


def speech(text, second, duration=900, speaker="Zoë"):
    times = {"timestamp_ms": 1_773_136_800_000 + 1000 * second, "duration_ms": duration}
    said = text and {"transcript": text}
    return webhook("transcript.update", speaker_name=speaker, speaker_uuid=f"{speaker}-1", transcription=said, **times)


async def deliver(monitor, message, key=KEY):
    """The body is spaced, unsorted and escaped, as Attendee's is; the signature is over another form."""
    signed = json.dumps(message, sort_keys=True, ensure_ascii=False, separators=(",", ":")).encode()
    headers = {"X-Webhook-Signature": base64.b64encode(hmac.digest(key, signed, "sha256")), "Authorization": ""}
    return (await monitor.http.post("/hooks/attendee", content=json.dumps(message), headers=headers)).status_code


async def test_retries_count_once_and_two_yeses_stay_two(monitor):
    first, second, third = speech("Shall we?", 0, speaker="Ben"), speech("Yes.", 2), speech("Yes.", 5)
    for message in (first, third, second, third, first, speech(None, 7)):
        assert await deliver(monitor, message) == 200
    rows = [
        (row["speaker"], row["text"], row["start"], row["end"]) for row in (await monitor.result(MEETING))["utterances"]
    ]
    assert rows == [("Ben", "Shall we?", 0, 0.9), ("Zoë", "Yes.", 2, 2.9), ("Zoë", "Yes.", 5, 5.9)]


async def test_a_growing_caption_replaces_itself_and_a_late_retry_does_not_undo_it(monitor):
    short, simultaneous = speech("We should", 0), speech("Another caption.", 0, duration=2500)
    for message in (short, speech("We should wait.", 0, duration=2500), short, simultaneous, simultaneous):
        assert await deliver(monitor, message) == 200
    assert await monitor.texts(MEETING) == ["We should wait.", "Another caption."]


async def test_what_is_unsigned_or_malformed_leaves_no_trace(monitor):
    assert await deliver(monitor, speech("Hello.", 0), key=b"another key") == 401
    assert (await monitor.http.post("/hooks/attendee", content=b"{oops")).status_code == 401
    assert (await monitor.http.post("/hooks/attendee", content=bytes(2 * 2**20))).status_code == 413
    assert await deliver(monitor, webhook("transcript.update", transcription={"transcript": "No time."})) == 422
    assert await deliver(monitor, webhook("chat_messages.update", text="To the bot alone.")) == 200
    assert (await monitor.http.get("/api/meetings")).json() == []


async def test_the_end_waits_for_the_last_words_and_survives_a_restart(tmp_path, monkeypatch):
    async with monitor_in(tmp_path, attendee=SETTINGS) as monitor:
        await deliver(monitor, speech("Hello.", 0))
        await deliver(monitor, webhook("bot.state_change", bot="never_joined", new_state="fatal_error"))
        await deliver(monitor, webhook("bot.state_change", new_state="ended"))
        assert await deliver(monitor, speech("Goodbye.", 60)) == 200
    monkeypatch.setattr(attendee, "GRACE_SECONDS", 0)
    async with monitor_in(tmp_path, attendee=SETTINGS) as monitor:
        result = await until(lambda: monitor.result(MEETING), lambda result: result["meeting"]["ended"])
        assert [row["text"] for row in result["utterances"]] == ["Hello.", "Goodbye."]
        assert len((await monitor.http.get("/api/meetings")).json()) == 1
