"""Follows an RSS or Atom feed as one thread."""

import asyncio

from monitor.errors import BadInput
from monitor_plugins.fetching import Fetcher, host_of
from monitor_plugins.forums.feed_entries import Feed, read_feed
from monitor_plugins.forums.thread import Thread, Threads, digest, meeting_id

_CONDITIONS = {"etag": "If-None-Match", "last-modified": "If-Modified-Since"}


class FeedWatch:
    kind = "feed"

    def __init__(self, url: str, fetcher: Fetcher, threads: Threads) -> None:
        self.url = url
        self.meeting = meeting_id(host_of(url), f"feed-{digest(url)}")
        self._fetcher = fetcher
        self._threads = threads
        self._conditions: dict[str, str] = {}

    async def probe(self) -> None:
        await self._parse((await self._fetcher.get(self.url)).body)

    async def poll(self, turn: int = 0) -> None:
        reply = await self._fetcher.get(self.url, self._conditions)
        if reply.status == 304:
            return
        feed = await self._parse(reply.body)
        async with self._threads.open(self.meeting) as thread:
            while feed.posts:
                self._take(thread, feed)
                if await thread.commit():
                    break
        self._conditions = {ask: reply.headers[told] for told, ask in _CONDITIONS.items() if told in reply.headers}

    async def _parse(self, body: bytes) -> Feed:
        try:
            return await asyncio.to_thread(read_feed, body, self.url)
        except BadInput as error:
            raise BadInput(f"it is no Discourse address (/t/…, /c/… or /latest), and as a feed: {error}") from error

    def _take(self, thread: Thread, feed: Feed) -> None:
        state, ids = thread.state, [str(post.id) for post in feed.posts]
        # Once the opening post has slid out of the feed, the oldest one left must not become the anchor.
        if state.opening in (None, ids[0]):
            state.opening = ids[0]
            thread.describe(feed.info.model_copy(update={"group": host_of(self.url)[:200]}))
        thread.remove(_deleted(list(state.listed), ids))
        state.listed = {id: id for id in ids}
        for post in feed.posts:
            thread.put(post)


def _deleted(before: list[str], now: list[str]) -> list[str]:
    """Posts that have gone although older ones stay. One older post is no proof in a full feed: it may be pinned."""
    listed, older, gone = set(now), 0, []
    for id in before:
        if id in listed:
            older += 1
        elif older >= (1 if len(now) < len(before) else 2):
            gone.append(id)
    return gone
