import asyncio
import re
import subprocess
import sys
from contextlib import aclosing, suppress
from pathlib import Path

import pytest

from monitor.client import Client
from monitor.errors import BadInput, Busy, Conflict, Forbidden, TooLarge, Unauthorized
from monitor.events import End
from tests.plugins.network import monitor_in, until
from tests.support import run

PAGE = (Path(__file__).parents[2] / "docs" / "client.md").read_text(encoding="utf-8")


@pytest.fixture
async def monitor(tmp_path):
    async with monitor_in(tmp_path) as running:
        yield running


class Wire:
    """A proxy on loopback that can lose the server's next acknowledgement, and the connection with it."""

    def __init__(self, port):
        self.port, self.losses = port, 0

    async def carry(self, *near):
        far = await asyncio.open_connection("127.0.0.1", self.port)
        await asyncio.gather(self._pump(near[0], far[1]), self._pump(far[0], near[1]))

    async def _pump(self, reader, writer):
        with suppress(ConnectionError):
            while data := await reader.read(2**16):
                if self.losses and b'"ack"' in data:
                    self.losses -= 1
                    break
                writer.write(data)
        writer.close()


async def test_a_lost_acknowledgement_does_not_count_an_event_twice(monitor):
    wire = Wire(int(monitor.url.rpartition(":")[2]))
    async with await asyncio.start_server(wire.carry, "127.0.0.1", 0) as proxy:
        async with Client(f"http://127.0.0.1:{proxy.sockets[0].getsockname()[1]}", "m1", "admin") as client:
            wire.losses = 2
            assert [await client.say("Yes."), await client.say("Yes.")] == [1, 2]
        assert wire.losses == 0
        assert await monitor.texts("m1") == ["Yes.", "Yes."]


async def test_sending_and_updates_carry_on_across_a_restart(tmp_path):
    heard = []

    async def listen():
        async for update in client.updates():
            heard.extend(row["text"] for row in update["utterances"])

    async with monitor_in(tmp_path) as first:
        client = Client(first.url, "m1", "admin")
        listening = asyncio.create_task(listen())
        await client.say("Before.")
        await until(lambda: heard)
    sending = asyncio.gather(client.say("During."), client.say("After."))
    async with monitor_in(tmp_path, port=int(first.url.rpartition(":")[2])) as second, client:
        await sending
        await until(lambda: "After." in heard)
        await second.gateway.delete("m1")
        await listening
    assert heard == ["Before.", "During.", "After."]


async def test_updates_that_no_one_reads_hold_up_nothing(monitor):
    async with Client(monitor.url, "m1", "admin") as client, aclosing(client.updates()) as updates:
        await anext(updates)
        for number in range(150):
            last = await client.say(f"{number} " + "word " * 500)
        texts = []
        async for update in updates:
            texts += [row["text"].split()[0] for row in update["utterances"]]
            if update["seq"] == last:
                break
    assert texts == list(map(str, range(150)))


async def test_refusals_are_raised_and_the_client_goes_on(monitor):
    async with Client(monitor.url, "m1", "admin") as client:
        await client.say("One.", id="1")
        with pytest.raises(Conflict, match="revision"):
            await client.say("Other.", id="1")
        with pytest.raises(BadInput, match="event 2: text"):
            await client.send({"text": "Lost with its batch."}, {})
        with pytest.raises(BadInput, match="JSON"):
            await client.say("Two.", extra=object())
        with pytest.raises(TooLarge):
            await client.say("x" * 9 * 2**20)
        await client.send(End())
    assert await monitor.texts("m1") == ["One."]

    link = (await monitor.http.post("/api/meetings/m1/links", json={"role": "view"})).json()["token"]
    async with Client(monitor.url, "m1", link) as client:
        with pytest.raises(Forbidden):
            await client.say("Not mine to say.")
    with pytest.raises(Unauthorized, match="valid token"):
        await Client(monitor.url, "m1", "wrong").say("Hello.")
    with pytest.raises(BadInput, match="a meeting's id"):
        await Client(monitor.url, "no such id", "admin").say("Hello.")


async def test_it_gives_up_on_a_server_that_stays_away(tmp_path):
    async with monitor_in(tmp_path) as monitor:
        client = Client(monitor.url, "m1", "admin", patience=0.1)
    for attempt in (client.__aenter__(), client.say("Hello."), anext(client.updates())):
        with pytest.raises(Busy, match=monitor.url):
            await attempt


async def test_replay_sends_to_a_running_server_and_shows_the_last_alert(monitor, tmp_path):
    (file := tmp_path / "talk.jsonl").write_text('{"text": "Hello."}\n{"text": "flag drift warning Astray"}\n')
    flags = ["--url", monitor.url, "--meeting", "m1", "--speed", 0, "--set", "token=admin"]
    done = await asyncio.to_thread(run, "replay", file, *flags)
    assert done.stdout.count("drift: Astray") == 1
    assert (await monitor.result("m1"))["meeting"]["ended"]


async def test_the_manuals_example_runs(monitor, monkeypatch, capsys):
    monkeypatch.setenv("MEETING_MONITOR_TOKEN", "admin")
    example = {"__name__": "example"}
    exec(re.search(r"```python\n(.*?)```", PAGE, re.DOTALL)[1], example)
    await example["main"](monitor.url)
    assert capsys.readouterr().out == "3 ['Let us start with the budget.'] []\n"


def test_it_is_light_to_import():
    code = "import sys, monitor.client; assert not {'pydantic', 'numpy', 'fastapi'} & sys.modules.keys()"
    subprocess.run([sys.executable, "-c", code], check=True)
