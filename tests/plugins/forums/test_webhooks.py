import pytest

from tests.plugins.forums.forum import SECRET
from tests.plugins.network import monitor_in


@pytest.fixture
async def monitor(tmp_path, forum):
    forum.key = "key"
    site = {"url": f"{forum.url}/", "api_key": "key", "webhook_secret": SECRET}
    async with monitor_in(tmp_path, forums={"discourse": [site]}) as running:
        yield running


async def test_late_and_repeated_deliveries_undo_nothing(monitor, forum):
    opening, first, second = forum.start(7, "Opening.", "Yes.", "Yes.")
    edited = forum.edit(7, 2, "No.")
    for event, post in [("post_created", opening), ("post_created", first), ("post_created", second)] * 2:
        assert await forum.webhook(monitor, event, post) == 200
    assert await monitor.texts(forum.meeting(7)) == ["Opening.", "Yes.", "Yes."]

    await forum.webhook(monitor, "post_edited", edited)
    await forum.webhook(monitor, "post_destroyed", second)
    never_seen = forum.reply(7, "Spam.")
    await forum.webhook(monitor, "post_destroyed", never_seen)
    for late in (first, second, never_seen):
        await forum.webhook(monitor, "post_created", late)
    assert await monitor.texts(forum.meeting(7)) == ["Opening.", "No."]

    await forum.webhook(monitor, "post_recovered", second)
    assert await monitor.texts(forum.meeting(7)) == ["Opening.", "No.", "Yes."]
    assert not forum.requests


async def test_a_reply_in_an_older_thread_brings_in_its_opening(monitor, forum):
    *_, reply = forum.start(7, "Opening.", "Earlier.", "New.")
    await forum.webhook(monitor, "post_created", reply)
    assert await monitor.texts(forum.meeting(7)) == ["Opening.", "Earlier.", "New."]
    assert (await monitor.result(forum.meeting(7)))["meeting"]["anchor"] == "Bread\nOpening."


async def test_a_thread_that_cannot_be_fetched_is_anchored_on_its_title(monitor, forum):
    forum.key = "another key"
    *_, reply = forum.start(7, "Opening.", "New.")
    await forum.webhook(monitor, "post_created", reply)
    assert await monitor.texts(forum.meeting(7)) == ["New."]
    assert (await monitor.result(forum.meeting(7)))["meeting"]["anchor"] == "Bread"


async def test_a_topic_is_renamed_deleted_and_recovered(monitor, forum):
    await forum.webhook(monitor, "post_created", forum.start(7, "Opening.", "Reply.")[1])
    await forum.webhook(monitor, "topic_edited", {"id": 7, "title": "Rye"})
    assert (await monitor.result(forum.meeting(7)))["meeting"]["title"] == "Rye"
    await forum.webhook(monitor, "topic_destroyed", {"id": 7})
    assert await monitor.texts(forum.meeting(7)) == []
    await forum.webhook(monitor, "topic_recovered", {"id": 7})
    assert await monitor.texts(forum.meeting(7)) == ["Opening.", "Reply."]


async def test_what_is_unsigned_private_or_malformed_leaves_no_trace(monitor, forum):
    (opening,) = forum.start(7, "Opening.")
    assert await forum.webhook(monitor, "post_created", opening, secret="not the secret") == 401
    assert (await monitor.http.post("/hooks/discourse", json={"post": opening})).status_code == 401
    assert await forum.webhook(monitor, "post_created", opening | {"topic_archetype": "private_message"}) == 200
    assert await forum.webhook(monitor, "ping", "OK") == 200
    assert await forum.webhook(monitor, "post_created", {"id": 1}) == 422
    assert await forum.webhook(monitor, "post_created", opening | {"created_at": "soon"}) == 422
    assert (await monitor.http.get("/api/meetings")).json() == []
