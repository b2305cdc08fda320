import json

import pytest
from websockets.asyncio.server import serve

from tests.plugins.network import WebServer, monitor_in, until

ROOM = {"platform": "google_meet", "native_id": "abc-defg-hij"}
MEETING = "vexa-abc-defg-hij-42"


class Vexa:
    """Answers as Vexa's gateway does. Like it, it never repeats what a socket has missed."""

    def __init__(self):
        self.number, self.status, self.segments = 42, "active", {}
        self.sockets, self.refusals, self.script, self.socket_moved_to = set(), [], [], None

    async def say(self, id, text, second, final=True):
        times = {
            f"absolute_{edge}_time": f"2026-03-10T10:00:{second + n:02}Z" for n, edge in enumerate(("start", "end"))
        }
        self.segments[id] = segment = {"segment_id": id, "speaker": "Ana", "text": text, "completed": final, **times}
        lists = {"confirmed": [segment] if final else [], "pending": [] if final else [segment]}
        await self.send({"type": "transcript", "meeting": {"id": self.number}, "speaker": "Ana", **lists})

    async def send(self, message):
        for socket in list(self.sockets):
            await socket.send(json.dumps(message))

    def answer(self, connection, request):
        if request.path == "/ws" and not self.socket_moved_to:
            return None
        about = {"id": self.number, "platform": ROOM["platform"], "native_meeting_id": ROOM["native_id"]}
        bodies = {
            "/bots/status": {"running_bots": [about] if self.status == "active" else []},
            "/transcripts/google_meet/abc-defg-hij": about
            | {"status": self.status, "segments": [*self.segments.values()]},
        }
        status = 307 if request.path == "/ws" else 200 if request.headers.get("x-api-key") == "key" else 401
        response = connection.respond(
            self.script.pop(0) if self.script else status, json.dumps(bodies.get(request.path))
        )
        response.headers.update({"Retry-After": "0", "Location": str(self.socket_moved_to)})
        return response

    async def talk(self, socket):
        assert socket.request.headers["x-api-key"] == "key"
        if self.refusals:
            await socket.send(json.dumps({"type": "error", "error": self.refusals.pop()}))
            return await socket.close(4503)
        assert json.loads(await socket.recv()) == {"action": "subscribe", "meetings": [ROOM]}
        await socket.send(
            json.dumps({"type": "meeting.status", "meeting": {"id": 7}, "payload": {"status": "completed"}})
        )
        await socket.send(json.dumps({"type": "subscribed", "meetings": [ROOM]}))
        self.sockets.add(socket)
        await socket.wait_closed()
        return self.sockets.discard(socket)


@pytest.fixture
async def vexa():
    fake = Vexa()
    async with serve(fake.talk, "127.0.0.1", 0, process_request=fake.answer) as server:
        url = f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}"
        fake.settings = {"url": url, "api_key": "key", "poll_seconds": 0.05}
        yield fake


async def drafts(monitor):
    return [row["text"] for row in (await monitor.result(MEETING))["provisional"]]


async def has_ended(monitor, meeting=MEETING):
    await until(lambda: monitor.result(meeting), lambda result: result["meeting"].get("ended"))


async def test_drafts_repeats_and_corrections_of_a_whole_call(tmp_path, vexa):
    await vexa.say("s0", "Said before we joined.", 0)
    async with monitor_in(tmp_path, vexa=vexa.settings) as monitor:
        await monitor.has_texts(MEETING, ["Said before we joined."])
        await vexa.say("s1", "Shall w", 2, final=False)
        await until(lambda: drafts(monitor), lambda seen: seen == ["Shall w"])
        await vexa.say("s1", "Shall we?", 2)
        await vexa.say("s2", "Yes.", 4)
        await vexa.say("s2", "Yes.", 5)
        await vexa.send({"type": "transcript", "confirmed": [{"segment_id": "no text"}]})
        await vexa.say("s3", "Yes.", 7)
        await vexa.say("s1", "Shall we start?", 2)
        await monitor.has_texts(MEETING, ["Said before we joined.", "Shall we start?", "Yes.", "Yes."])
        assert await drafts(monitor) == []
        await monitor.problem("vexa", "text: Field required")

        vexa.status = "completed"
        await has_ended(monitor)
        await until(lambda: not vexa.sockets)


async def test_a_draft_that_vexa_drops_is_no_longer_shown(tmp_path, vexa):
    async with monitor_in(tmp_path, vexa=vexa.settings) as monitor:
        await until(lambda: monitor.result(MEETING), lambda result: result["meeting"])
        await vexa.say("d1", "Um", 0, final=False)
        await vexa.say("d2", "Well", 0, final=False)
        await until(lambda: drafts(monitor), lambda seen: seen == ["Well"])
        await vexa.send({"type": "transcript_retract", "segment_ids": ["d2"]})
        await until(lambda: drafts(monitor), lambda seen: seen == [])
        await vexa.say("d2", "Well then.", 0)
        await monitor.has_texts(MEETING, ["Well then."])


async def test_what_is_said_during_an_outage_is_fetched(tmp_path, vexa, caplog):
    vexa.script = [429, 503]
    await vexa.say("s0", "Before.", 0)
    async with monitor_in(tmp_path, vexa=vexa.settings) as monitor:
        await monitor.has_texts(MEETING, ["Before."])
        vexa.refusals = ["auth_unavailable"]
        vexa.sockets.pop().transport.abort()
        await vexa.say("s1", "During.", 2)
        await monitor.has_texts(MEETING, ["Before.", "During."])
    assert "auth_unavailable" in caplog.text


async def test_a_call_that_ends_while_the_monitor_is_down_is_completed_and_the_next_is_its_own(tmp_path, vexa):
    await vexa.say("s0", "Helo.", 0)
    async with monitor_in(tmp_path, vexa=vexa.settings) as monitor:
        await monitor.has_texts(MEETING, ["Helo."])
    await until(lambda: not vexa.sockets)
    await vexa.say("s0", "Hello.", 0)
    await vexa.say("s1", "Goodbye.", 2)
    vexa.status = "completed"
    async with monitor_in(tmp_path, vexa=vexa.settings) as monitor:
        await has_ended(monitor)
        vexa.number, vexa.status, vexa.segments = 43, "active", {}
        await vexa.say("s0", "A week later.", 0)
        await monitor.has_texts("vexa-abc-defg-hij-43", ["A week later."])
        assert await monitor.texts(MEETING) == ["Hello.", "Goodbye."]


async def test_a_wrong_key_is_reported_and_the_key_follows_no_redirect(tmp_path, vexa):
    async with monitor_in(tmp_path, vexa=vexa.settings | {"api_key": "wrong"}) as monitor:
        await monitor.problem("vexa", "status 401")
    with WebServer() as elsewhere:
        vexa.socket_moved_to = f"ws://{elsewhere.host}/ws"
        async with monitor_in(tmp_path, vexa=vexa.settings) as monitor:
            await monitor.problem("vexa", "307")
    assert not elsewhere.requests
