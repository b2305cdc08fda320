import asyncio
import json
from contextlib import closing

import pytest
from sqlalchemy import event

from monitor import Settings
from monitor.errors import BadInput, Busy, NotFound, TooLarge
from monitor.plugin import Access
from monitor.server.admission import MAX_WAITING_A_MEETING
from monitor.server.hub import Hub
from monitor.server.viewer import MAX_QUEUED
from monitor.store import Store
from monitor.store.overview import Scope
from monitor.toolkit import Toolkit
from tests.monitor.toys import NO_MODEL, Pets, Timer, talk, toy_meeting
from tests.support import eventually


@pytest.fixture
async def hub(tmp_path):
    with closing(Store(tmp_path)) as store:
        hub = Hub(NO_MODEL, store, Toolkit(NO_MODEL, [Pets, Timer]))
        yield hub
        await hub.meetings.close()


async def next_update(viewer):
    return json.loads(await asyncio.wait_for(anext(viewer), 60))


async def test_a_stalled_viewer_catches_up_in_one_update_with_nothing_lost(hub):
    events = talk(*["cat", "cat", "work"] * MAX_QUEUED)
    async with hub.watch("m") as viewer:
        await next_update(viewer)
        for one in events:
            await hub.submit("m", [one])
        update = await next_update(viewer)
    assert [row["id"] for row in update["utterances"]] == [one["id"] for one in events]
    assert len(update["alerts"]) == MAX_QUEUED


async def test_a_deadline_passes_in_silence_and_is_in_the_log(hub):
    async with hub.watch("m") as viewer:
        await hub.submit("m", [*talk("work"), {"type": "bell", "at": 5.1}])
        while not (update := await next_update(viewer))["alerts"]:
            pass
    assert (update["alerts"][0]["kind"], update["alerts"][0]["utterance"]) == ("late", "0")
    assert hub.store.events("m")[-1].type == "tick"


async def test_a_long_refold_finishes_by_itself(hub):
    events = talk("cat", "cat", *["work"] * 500)
    await hub.submit("m", events)
    async with hub.watch("m") as viewer:
        await next_update(viewer)
        await hub.submit("m", [{"type": "delete", "id": "0"}])
        assert (await next_update(viewer))["deleted"] == ["0"]
        assert (await next_update(viewer))["changed_alerts"][0]["status"] == "withdrawn"


async def test_a_result_waits_for_a_refold(hub):
    events = talk(*["work"] * 500)
    await hub.submit("m", events)
    await hub.submit("m", [{"type": "delete", "id": "0"}])
    expected = toy_meeting()
    expected.feed_all(events[1:])
    assert (await hub.result("m"))["pets"] == expected.readings["pets"]


async def test_meetings_and_senders_at_once_stay_apart_and_in_order(hub):
    await asyncio.gather(*(hub.submit(f"m{n % 5}", [{"text": str(n)}]) for n in range(100)))
    for number in range(5):
        rows = (await hub.result(f"m{number}"))["utterances"]
        assert [int(row["text"]) for row in rows] == list(range(number, 100, 5))


async def test_a_flood_is_told_to_retry(hub):
    sends = [hub.submit("m", [{"text": "work"}]) for _ in range(MAX_WAITING_A_MEETING + 10)]
    refused = [answer for answer in await asyncio.gather(*sends, return_exceptions=True) if isinstance(answer, Busy)]
    assert (len(refused), len((await hub.result("m"))["utterances"])) == (10, MAX_WAITING_A_MEETING)


async def test_an_idle_meeting_is_let_go_and_comes_back_the_same(hub):
    await hub.submit("m", talk("cat", "cat"))
    before, heard = await hub.result("m"), Pets.heard
    hub.meetings.sweep(idle_seconds=0)
    assert await hub.result("m") == before
    assert Pets.heard == heard + 2


async def test_a_full_store_refuses_cleanly_and_recovers(hub):
    await hub.submit("m", talk("work"))
    engine, limit = hub.store._database._engine, [1]
    event.listen(engine, "checkout", lambda connection, *_: connection.execute(f"PRAGMA max_page_count={limit[0]}"))
    large = talk("cat " * 20_000, first=1)
    with pytest.raises(Busy, match="full"):
        await hub.submit("m", large)
    assert len((await hub.result("m"))["utterances"]) == 1
    limit[0] = 100_000
    await hub.submit("m", large)
    assert len((await hub.result("m"))["utterances"]) == 2


async def test_at_the_limit_of_meetings_a_quiet_one_makes_room(hub, monkeypatch):
    hub = Hub(Settings(limits={"meetings_in_memory": 1}), hub.store, hub.toolkit)
    monkeypatch.setattr("monitor.rooms.rooms.EVICTED_AFTER_SECONDS", 3600)
    await hub.submit("one", talk("work"))
    with pytest.raises(Busy, match="1 meetings in use"):
        await hub.submit("two", talk("work"))
    monkeypatch.setattr("monitor.rooms.rooms.EVICTED_AFTER_SECONDS", 0)
    await hub.submit("two", talk("work"))
    assert len((await hub.result("one"))["utterances"]) == 1


async def test_a_workspace_has_a_limit_of_meetings(hub):
    hub = Hub(Settings(limits={"meetings_per_workspace": 1}), hub.store, hub.toolkit)
    for meeting in ("team~one", "team~one", "other~one"):
        await hub.submit(meeting, [{"text": "work"}])
    with pytest.raises(TooLarge):
        await hub.submit("team~two", talk("work"))


async def test_retention_deletes_only_old_meetings_and_only_when_set(hub, monkeypatch):
    with monkeypatch.context() as past:
        past.setattr("time.time", lambda: 1e9)
        await hub.submit("old", talk("work"))
    await hub.submit("new", talk("work"))
    await hub.keep_expiring()
    assert hub.store.count() == 2
    hub.settings = Settings(retention_days=30)
    expiring = asyncio.create_task(hub.keep_expiring())
    await asyncio.to_thread(eventually, lambda: hub.store.count() == 1)
    expiring.cancel()
    assert [meeting["id"] for meeting in hub.store.overview.meetings(Scope(None))] == ["new"]


async def test_a_link_can_neither_bring_a_meeting_back_nor_outgrow_an_id(hub):
    link = Access("contribute", "m", "0123456789abcdef", "Ana")
    with pytest.raises(NotFound):
        await hub.submit("m", talk("work"), link)
    await hub.submit("m", talk("work"))
    with pytest.raises(BadInput, match="id"):
        await hub.submit("m", [{"id": "x" * 490, "text": "work"}], link)


async def test_asking_for_meetings_that_do_not_exist_unloads_none(hub, monkeypatch):
    monkeypatch.setattr("monitor.rooms.rooms.EVICTED_AFTER_SECONDS", 0)
    hub = Hub(Settings(limits={"meetings_in_memory": 1}), hub.store, hub.toolkit)
    await hub.submit("m", talk("work"))
    with pytest.raises(NotFound):
        await hub.result("absent")
    assert hub.meetings.count_loaded() == 1


async def test_a_deadline_passes_after_a_restart_with_no_one_watching(hub, monkeypatch):
    monkeypatch.setattr("monitor.store.store.installed_vocabulary", lambda: hub.toolkit.vocabulary)
    await hub.submit("m", [*talk("work"), {"type": "bell", "at": 5.5}])
    await hub.meetings.close()
    restarted = Hub(NO_MODEL, hub.store, hub.toolkit)
    housekeeping = asyncio.create_task(restarted.meetings.keep_house())
    await asyncio.to_thread(eventually, lambda: hub.store.alerts_after(0, 1))
    housekeeping.cancel()
    await restarted.meetings.close()
