import pytest

from monitor_plugins.forums.watches import watch_for
from tests.plugins.forums.forum import Forum
from tests.plugins.network import WebServer, monitor_in, until

QUICK = {"poll_seconds": 0.05, "requests_per_minute": 10**6}


def watching(folder, *urls, **more):
    return monitor_in(folder, forums={"watch": urls, **QUICK, **more})


def posts(first, last):
    return [f"Post {number}." for number in range(first, last + 1)]


async def polls(server, number=3):
    """Wait for so many more requests."""
    enough = len(server.requests) + number
    await until(lambda: len(server.requests) >= enough)


@pytest.mark.parametrize(
    ("path", "kind", "plain"),
    [
        ("/t/bread/12", "topic", "/t/12"),
        ("/t/bread/12/7?u=ana#top", "topic", "/t/12"),
        ("/t/12/7", "topic", "/t/12"),
        ("/t/12.json", "topic", "/t/12"),
        ("/forum/t/2026-plans/12/", "topic", "/forum/t/12"),
        ("/c/food/baking/5/l/top", "category", "/c/food/baking/5"),
        ("/latest", "category", "/latest"),
        ("/t/bread/12.rss", "feed", "/t/bread/12.rss"),
        ("/?feed=comments", "feed", "/?feed=comments"),
    ],
)
def test_an_address_tells_what_is_watched(path, kind, plain):
    watch = watch_for(f"https://forum.example{path}", None, None)
    assert (watch.kind, watch.url) == (kind, f"https://forum.example{plain}")


@pytest.mark.parametrize("has_streams", [True, False], ids=["usual", "too long to list its posts"])
async def test_a_whole_topic_is_read_without_quotes_or_whispers(tmp_path, forum, has_streams):
    forum.has_streams = has_streams
    forum.start(7, *posts(1, 65))
    forum.reply(7, "For staff.", post_type=4)
    forum.reply(7, '<aside class="quote">Post 1.</aside>Mine.<aside class="onebox">Preview</aside>')
    forum.reply(7, "flag drift warning Astray", reply_to_post_number=2)
    async with watching(tmp_path, f"{forum.url}/t/bread/7/3") as monitor:
        await monitor.has_texts(forum.meeting(7), [*posts(1, 65), "Mine.", "flag drift warning Astray"])
        result = await monitor.result(forum.meeting(7))
    about = result["meeting"]
    assert (about["kind"], about["anchor"], about["group"]) == ("forum", "Bread\nPost 1.", forum.host)
    assert result["utterances"][-1]["reply_to"] == "2"
    assert result["alerts"][0]["url"] == f"{forum.url}/t/7/68"


async def test_edits_deletions_and_restorations_are_honoured_on_every_page(tmp_path, forum):
    forum.start(7, *(expected := posts(1, 100)))
    async with watching(tmp_path, f"{forum.url}/t/7") as monitor:
        await monitor.has_texts(forum.meeting(7), expected)
        await monitor.gateway.submit(forum.meeting(7), [{"type": "meeting", "title": "Set by the operator"}])
        for number in (1, 30, 70, 100):
            expected[number - 1] = f"Edited {number}."
            forum.edit(7, number, f"Edited {number}.")
        forum.edit(7, 2, name="Renamed")
        forum.edit(7, 50, hidden=True)
        forum.edit(7, 51, post_type=4)
        deleted = forum.delete(7, 52)
        await monitor.has_texts(forum.meeting(7), expected[:49] + expected[52:])
        result = await monitor.result(forum.meeting(7))
        assert (result["meeting"]["title"], result["meeting"]["anchor"]) == ("Set by the operator", "Bread\nEdited 1.")
        assert result["utterances"][1]["speaker"] == "Renamed"

        forum.edit(7, 50, hidden=False)
        forum.topics[7]["posts"][52] = deleted
        await monitor.has_texts(forum.meeting(7), expected[:50] + expected[51:])


async def test_a_restart_resumes_and_finds_what_happened_meanwhile(tmp_path, forum):
    forum.start(7, *posts(1, 45))
    async with watching(tmp_path, f"{forum.url}/t/7") as monitor:
        await monitor.has_texts(forum.meeting(7), posts(1, 45))
        await polls(forum)
        before = await monitor.result(forum.meeting(7))
    forum.delete(7, 45)
    forum.reply(7, "Post 46.")
    async with watching(tmp_path, f"{forum.url}/t/7") as monitor:
        await monitor.has_texts(forum.meeting(7), [*posts(1, 44), "Post 46."])
        assert (await monitor.result(forum.meeting(7)))["utterances"][:44] == before["utterances"][:44]


async def test_a_meeting_deleted_here_returns_whole_and_only_with_news(tmp_path, forum):
    forum.start(7, *posts(1, 25))
    async with watching(tmp_path, f"{forum.url}/t/7") as monitor:
        await monitor.has_texts(forum.meeting(7), posts(1, 25))
        await monitor.gateway.delete(forum.meeting(7))
        await polls(forum, 5)
        assert await monitor.texts(forum.meeting(7)) == []
        forum.reply(7, "Post 26.")
        await monitor.has_texts(forum.meeting(7), posts(1, 26))
        assert (await monitor.result(forum.meeting(7)))["meeting"]["kind"] == "forum"


async def test_only_discourses_own_word_that_a_topic_is_gone_removes_its_posts(tmp_path, forum):
    forum.start(7, *posts(1, 3))
    async with watching(tmp_path, f"{forum.url}/t/7") as monitor:
        await monitor.has_texts(forum.meeting(7), posts(1, 3))
        seq = (await monitor.result(forum.meeting(7)))["seq"]
        forum.script = [(404, b"<html>nginx</html>", {}), (403, {}, {}), (200, b"<html>Maintenance</html>", {})]
        await polls(forum, 5)
        assert (await monitor.result(forum.meeting(7)))["seq"] == seq
        del forum.topics[7]
        await monitor.problem("forums", "deleted")
        result = await monitor.result(forum.meeting(7))
        assert (result["utterances"], result["meeting"]["anchor"]) == ([], None)


async def test_a_category_is_followed_across_its_pages_and_a_restart(tmp_path, forum):
    for topic in range(1, 34):
        forum.start(topic, f"Opening {topic}.")
    async with watching(tmp_path, f"{forum.url}/c/baking/5") as monitor:
        await monitor.has_texts(forum.meeting(33), ["Opening 33."])
        assert await monitor.texts(forum.meeting(2)) == []  # long quiet, and not on the first page
        forum.reply(2, "Revived.")
        forum.edit(6, 1, "Edited, which does not bump it.")
        await monitor.has_texts(forum.meeting(2), ["Opening 2.", "Revived."])
        await monitor.has_texts(forum.meeting(6), ["Edited, which does not bump it."])
    for topic in range(40, 75):
        forum.start(topic, f"Opening {topic}.")
    async with watching(tmp_path, f"{forum.url}/c/baking/5") as monitor:
        for topic in range(40, 75):
            await monitor.has_texts(forum.meeting(topic), [f"Opening {topic}."])
        assert await monitor.texts(forum.meeting(3)) == []


async def test_a_topic_that_fails_hides_no_other_and_is_tried_again(tmp_path, forum):
    forum.start(2, "Broken.")
    forum.start(3, "Sound.")
    forum.edit(2, 1, created_at="soon")
    async with watching(tmp_path, f"{forum.url}/latest") as monitor:
        await monitor.problem("forums", "topic 2: created_at")
        assert await monitor.texts(forum.meeting(3)) == ["Sound."]
        forum.edit(2, 1, created_at=None)
        await monitor.has_texts(forum.meeting(2), ["Broken."])


async def test_it_waits_as_long_as_it_is_told_and_outlasts_failures(tmp_path, forum):
    forum.start(7, *posts(1, 25))
    forum.script = [
        (429, {"error_type": "rate_limit", "extras": {"wait_seconds": 1}}, {}),
        (429, b"<html>Slow down</html>", {"Retry-After": 1}),
        (None, b"", {}),
        (502, b"Bad gateway", {"Retry-After": 0}),
    ]
    async with watching(tmp_path, f"{forum.url}/t/7") as monitor:
        await monitor.has_texts(forum.meeting(7), posts(1, 25))
    first, second, third = (request.time for request in forum.requests[:3])
    assert second - first >= 1 and third - second >= 1


async def test_watches_are_added_and_removed_at_run_time_and_kept(tmp_path, forum):
    forum.start(7, "Opening.")
    forum.start(8, "Fixed.")
    fixed, added = f"{forum.url}/t/8", {"url": f"{forum.url}/t/bread/7"}
    async with watching(tmp_path, hosts=[forum.host]) as monitor:
        row = (await monitor.http.post("/api/forums", json=added)).raise_for_status().json()
        await monitor.has_texts(row["meeting"], ["Opening."])
        assert (await monitor.http.post("/api/forums", json=added)).json() == row
    forum.reply(7, "After the restart.")
    async with watching(tmp_path, fixed) as monitor:
        await monitor.has_texts(row["meeting"], ["Opening.", "After the restart."])
        listing = (await monitor.http.get("/api/forums")).json()
        assert listing["hosts"] == [forum.host] and listing["watches"][0] == row
        statuses = [
            (await monitor.http.delete(f"/api/forums/{one['id']}")).status_code for one in listing["watches"] * 2
        ]
        assert statuses == [204, 409, 404, 409]
        forum.reply(7, "Unwatched.")
        await polls(forum, 5)
        assert "Unwatched." not in await monitor.texts(row["meeting"])
    async with watching(tmp_path, fixed) as monitor:
        assert [one["url"] for one in (await monitor.http.get("/api/forums")).json()["watches"]] == [fixed]


async def test_only_the_admin_adds_and_only_on_named_hosts(tmp_path, forum):
    forum.start(7, "Opening.")
    with Forum() as unnamed:
        async with watching(tmp_path, hosts=[forum.host]) as monitor:

            async def add(url, **options):
                return (await monitor.http.post("/api/forums", json={"url": url}, **options)).status_code

            await monitor.gateway.submit("m1", [{"text": "Hello"}])
            link = (await monitor.http.post("/api/meetings/m1/links", json={"role": "view"})).json()["token"]
            assert await add(f"{forum.url}/t/7", headers={"Authorization": f"Bearer {link}"}) == 403
            assert await add(f"{forum.url}/t/7", headers={"Authorization": ""}) == 401
            assert await add(f"{unnamed.url}/t/7") == 403
            assert await add(f"http://{forum.host}@{unnamed.host}/t/7") == 422
            assert await add("forum.example/t/7") == 422
            assert await add(f"{forum.url}/t/404") == 502
            forum.script = [(200, b"<html><p>Home</html>", {})]
            assert await add(forum.url) == 422
            forum.script = [(302, b"", {"Location": f"{unnamed.url}/t/7.json"})]
            assert await add(f"{forum.url}/t/7") == 403
            assert (await monitor.http.get("/api/forums")).json()["watches"] == []
    assert not unnamed.requests


class FeedServer(WebServer):
    def __init__(self):
        super().__init__()
        self.entries = {}

    def answer(self, request):
        items = "".join(
            f"<item><guid>p{n}</guid><link>{self.url}/p/{n}</link><description>{text}</description>"
            f"<pubDate>Tue, 10 Mar 2026 10:{n:02}:00 +0000</pubDate></item>"
            for n, text in sorted(self.entries.items(), reverse=True)[:4]
        )
        tag = f'"{hash(items)}"'
        if request.headers["If-None-Match"] == tag:
            return 304, b"", {}
        return 200, f"<rss><channel><title>Bread</title>{items}</channel></rss>".encode(), {"ETag": tag}


async def test_a_feed_slides_on_with_edits_and_deletions_and_keeps_its_anchor(tmp_path):
    with FeedServer() as feed:
        feed.entries = dict(enumerate(posts(1, 4), 1))
        feed.script = [(503, b"", {})]
        async with watching(tmp_path, f"{feed.url}/comments.rss") as monitor:
            meeting = (await monitor.http.get("/api/forums")).json()["watches"][0]["meeting"]
            await monitor.has_texts(meeting, posts(1, 4))
            await until(lambda: feed.requests[-1].headers["If-None-Match"])
        feed.entries |= {4: "Edited.", 5: "Post 5.", 6: "Post 6."}
        async with watching(tmp_path, f"{feed.url}/comments.rss") as monitor:
            await monitor.has_texts(meeting, [*posts(1, 3), "Edited.", *posts(5, 6)])
            feed.entries = {number: text for number, text in feed.entries.items() if number != 5}
            await monitor.has_texts(meeting, [*posts(1, 3), "Edited.", "Post 6."])
            result = await monitor.result(meeting)
    assert (result["meeting"]["anchor"], result["meeting"]["group"]) == ("Bread\nPost 1.", feed.host)
    assert result["utterances"][-1]["url"] == f"{feed.url}/p/6"
