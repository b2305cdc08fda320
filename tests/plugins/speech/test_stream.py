import asyncio
import json
import wave

import pytest

from monitor.errors import NotFound
from monitor.server import running
from monitor.settings import Settings
from monitor_plugins.speech.audio import BYTES_A_SECOND
from monitor_plugins.speech.backlog import Backlog
from monitor_plugins.speech.options import SpeechOptions
from monitor_plugins.speech.stream import LiveStream
from monitor_plugins.speech.transcriber import Talker
from tests.plugins.speech.support import BUDGET, WEATHER, seconds_of, silence, spoken, words

PIECE = BYTES_A_SECOND // 10


@pytest.fixture
async def hub(tmp_path):
    async with running(Settings(data=tmp_path / "data", port=0, model="none")) as server:
        await server.gateway.submit("m", [{"type": "meeting"}])
        yield server.gateway


def stream_of(hub, **options):
    return LiveStream(hub, SpeechOptions(**options), "m", Talker("Ana", shared=False))


def drafts_of(hub):
    drafts = []
    hub.listeners.append(lambda meeting, update: drafts.extend(row["text"] for row in update.provisional or ()))
    return drafts


async def at_once(stream, pcm):
    stream.push(pcm)


async def in_step(stream, pcm):
    """As live audio comes to a recogniser that keeps up."""
    for at in range(0, len(pcm), PIECE):
        stream.push(pcm[at : at + PIECE])
        while stream.backlog.seconds > 0.45:  # noqa: ASYNC110
            await asyncio.sleep(0.005)


@pytest.mark.parametrize(
    ("feed", "provisional", "has_drafts"), [(in_step, True, True), (in_step, False, False), (at_once, True, False)]
)
async def test_provisional_text_is_the_first_thing_to_go(hub, tmp_path, monkeypatch, feed, provisional, has_drafts):
    monkeypatch.setattr("monitor_plugins.speech.stream.SPARE_LAG_SECONDS", 1)  # above what `in_step` leaves waiting
    drafts, stream = drafts_of(hub), stream_of(hub, provisional=provisional)
    await stream.run(feed(stream, spoken(BUDGET) + silence(2)))
    result = await hub.result("m")
    assert [(row["speaker"], words(row["text"])) for row in result["utterances"]] == [("Ana", words(BUDGET))]
    assert bool(drafts) == has_drafts and result["provisional"] == []
    assert not list(tmp_path.rglob("*.wav"))


async def test_lag_and_lost_audio_are_announced_and_kept_audio_is_whole(hub, tmp_path, caplog):
    stream = stream_of(hub, keep_audio=tmp_path / "kept")
    stream.backlog = Backlog(max_seconds=40)
    pieces = [spoken(BUDGET) + silence(30), silence(20)]

    async def flood():
        for piece in pieces:
            stream.push(piece)
        await asyncio.sleep(0)

    async with hub.watch("m") as viewer:
        await anext(viewer)
        await stream.run(flood())
        first = json.loads(await anext(viewer))["status"]
    assert first["lag"] > 30 and "audio is being lost" in first["problem"] and first["level"] > -40
    assert (stream.status["state"], stream.status["lost"]) == ("off", 20)
    assert "audio is being lost" in caplog.text
    (kept,) = (tmp_path / "kept").iterdir()
    assert kept.stat().st_mode & 0o077 == 0
    with wave.open(str(kept)) as file:
        assert file.readframes(file.getnframes()) == b"".join(pieces)


async def test_an_interruption_commits_what_was_said_and_later_speech_keeps_its_time(hub):
    stream, said = stream_of(hub), asyncio.Event()
    hub.listeners.append(lambda meeting, update: update.utterances and said.set())

    async def capture():
        stream.push(spoken(BUDGET)[: -len(silence(0.85))])
        stream.interrupt("Unplugged.")
        await said.wait()
        stream.backlog.skip_to(60)
        stream.push(spoken(WEATHER))

    await stream.run(capture())
    first, second = (await hub.result("m"))["utterances"]
    assert words(first["text"], second["text"]) == words(BUDGET, WEATHER)
    assert second["start"] == pytest.approx(60, abs=0.2) and first["end"] < seconds_of(spoken(BUDGET))


async def test_a_deleted_meeting_stops_the_stream_and_does_not_come_back(hub):
    stream = stream_of(hub)

    async def capture():
        await hub.result("m")
        await hub.delete("m")
        stream.push(spoken(BUDGET))
        await asyncio.Event().wait()

    await stream.run(capture())
    assert stream.ended.is_set()
    with pytest.raises(NotFound):
        await hub.result("m")


async def test_a_meeting_deleted_while_the_backlog_is_worked_off_does_not_come_back(hub):
    stream, said = stream_of(hub), asyncio.Event()
    hub.listeners.append(lambda meeting, update: update.utterances and said.set())
    working = asyncio.create_task(stream.run(at_once(stream, spoken(BUDGET) + spoken(WEATHER) * 3)))
    await said.wait()
    await hub.delete("m")
    await working
    with pytest.raises(NotFound):
        await hub.result("m")
