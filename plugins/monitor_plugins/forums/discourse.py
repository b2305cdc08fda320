"""Reads Discourse's topics and categories through its JSON API."""

import asyncio
from collections.abc import Iterable
from datetime import UTC, datetime
from itertools import count
from typing import TypeVar

from pydantic import AwareDatetime, BaseModel, ConfigDict, ValidationError

from monitor.analyzer import Json
from monitor.errors import BadInput, MonitorError, explain
from monitor.events import MeetingInfo, Utterance
from monitor_plugins.fetching import Fetcher, FetchError
from monitor_plugins.forums.discourse_posts import post_event, thread_info
from monitor_plugins.forums.thread import Thread, Threads, digest, meeting_id

PAGE_POSTS = 20
FIRST_TOPICS = 30
MAX_RECENT_TOPICS = 200
"""How many of a category's topics are still looked over for edits and deletions."""


class _Shape(BaseModel):
    model_config = ConfigDict(defer_build=True)


class _Stream(_Shape):
    posts: list[Json]
    stream: list[int] | None = None
    """Missing in topics of 10,000 posts and more."""


class _Page(_Shape):
    post_stream: _Stream
    title: str | None = None


class _Listed(_Shape):
    id: int
    bumped_at: AwareDatetime
    posts_count: int = 0
    pinned: bool = False

    @property
    def mark(self) -> str:
        return digest(self.bumped_at.timestamp(), self.posts_count)


class _TopicList(_Shape):
    topics: list[_Listed]
    more_topics_url: str | None = None


class _Listing(_Shape):
    topic_list: _TopicList


ShapeT = TypeVar("ShapeT", bound=_Shape)


async def _fetch(fetcher: Fetcher, url: str, shape: type[ShapeT], deadline: float | None = None) -> ShapeT:
    try:
        async with asyncio.timeout_at(deadline):
            return shape.model_validate_json((await fetcher.get(url)).body)
    except ValidationError as error:
        raise BadInput(f"the reply is not what Discourse sends: {explain(error)}") from error


class Topic:
    """Each poll reads the new posts, the first and last pages, and one other page in turn, for edits."""

    kind = "topic"

    def __init__(self, site: str, id: int, fetcher: Fetcher, threads: Threads, deadline: float | None = None) -> None:
        """A request that lasts past `deadline`, on the loop's clock, raises `TimeoutError`."""
        self._deadline = deadline
        self._site = site
        self._group = site.partition("://")[2].lower()
        self.url = f"{site}/t/{id}"
        self.meeting = meeting_id(self._group, f"t{id}")
        self._fetcher = fetcher
        self._threads = threads

    async def probe(self) -> None:
        await self._first_page()

    async def poll(self, turn: int = 0) -> None:
        async with self._threads.open(self.meeting) as thread:
            await self.read(thread, turn)

    async def read(self, thread: Thread, turn: int = 0) -> None:
        try:
            first = await self._first_page()
        except FetchError as error:
            # A proxy's 404, or a revoked key's 403, must not wipe the thread.
            is_gone = error.reply and (error.reply.status == 410 or error.reply.field("error_type") == "not_found")
            if not is_gone:
                raise
            self.remove_all(thread)
            await thread.commit()
            raise TopicGone("the topic has been deleted, or cannot be seen without a key") from error
        while not await self._read_pages(thread, first, turn):
            pass

    def take(self, thread: Thread, title: str | None, post: Json, may_restore: bool = True) -> None:
        """Take one post as Discourse has it."""
        event, number = post_event(post, self._site), str(post["post_number"])
        thread.state.listed[str(post.get("id"))] = number
        if not thread.state.info:
            self._describe(thread, title, None)
        if isinstance(event, Utterance):
            is_current = thread.put(event, may_restore)
        elif is_current := event is not None or number in thread.state.posts or number == "1":
            thread.remove([number])  # deleted, hidden, or since made a whisper or wordless
        if number == "1" and is_current:
            thread.state.opening = number
            self._describe(thread, title, event.text if isinstance(event, Utterance) else None)

    def remove_all(self, thread: Thread) -> None:
        if thread.state.info:
            thread.remove(list(thread.state.posts))
            thread.describe(MeetingInfo(anchor=None))
            thread.state.listed.clear()

    def _describe(self, thread: Thread, title: str | None, opening: str | None) -> None:
        thread.describe(thread_info(title, opening, self.url).model_copy(update={"group": self._group[:200]}))

    async def _first_page(self) -> _Page:
        return await _fetch(self._fetcher, f"{self.url}.json", _Page, self._deadline)

    async def _read_pages(self, thread: Thread, first: _Page, turn: int) -> bool:
        """Each page is committed as it comes, so that a restart goes on from there."""

        async def take(posts: Iterable[Json]) -> bool:
            for post in posts:
                self.take(thread, first.title, post)
                await asyncio.sleep(0)  # each is HTML to parse
            return await thread.commit()

        if first.post_stream.stream is None:
            is_sound = await take(first.post_stream.posts)
            while is_sound and (posts := await self._posts(f"asc=true&post_number={_highest(thread)}")):
                before, is_sound = _highest(thread), await take(posts)
                if _highest(thread) == before:
                    break
            return is_sound

        stream, listed = dict.fromkeys(map(str, first.post_stream.stream)), thread.state.listed
        thread.remove([listed.pop(id) for id in list(listed) if id not in stream])
        at_hand = {str(post.get("id")) for post in first.post_stream.posts}
        rest = [id for id in stream if id not in at_hand]
        old = [id for id in rest if id in listed]
        middle = _pages(old[:-PAGE_POSTS]) or [[]]
        wanted = [*middle[turn % len(middle)], *old[-PAGE_POSTS:], *(id for id in rest if id not in listed)]
        if not await take(first.post_stream.posts):
            return False
        for ids in _pages(wanted):
            if not await take(await self._posts("&".join(f"post_ids[]={id}" for id in ids))):
                return False
        return True

    async def _posts(self, query: str) -> list[Json]:
        page = await _fetch(self._fetcher, f"{self.url}/posts.json?{query}", _Page, self._deadline)
        return page.post_stream.posts


class TopicGone(MonitorError):
    status = 404


def _pages(ids: list[str]) -> list[list[str]]:
    return [ids[start : start + PAGE_POSTS] for start in range(0, len(ids), PAGE_POSTS)]


def _highest(thread: Thread) -> int:
    return max(map(int, thread.state.listed.values()), default=0)


class Category:
    """Each poll reads the topics that have changed, and one other recent topic in turn, for edits."""

    kind = "category"
    meeting = None

    def __init__(self, site: str, path: str, fetcher: Fetcher, threads: Threads, first_topics: int) -> None:
        """`path` is empty for the whole forum."""
        self.url = f"{site}{path}" if path else f"{site}/latest"
        self._listing = f"{site}{path}/l/latest.json" if path else f"{site}/latest.json"
        self._site = site
        self._fetcher = fetcher
        self._threads = threads
        self._first_topics = first_topics

    async def probe(self) -> None:
        await self._page(0)

    async def poll(self, turn: int = 0) -> None:
        key = f"forums:category:{digest(self.url)}"
        saved = await self._threads.keeper.load(key) or {"since": None, "marks": {}}
        listed = await self._active_since(saved["since"])
        marks: dict[str, str] = saved["marks"]
        changed = {str(topic.id): topic.mark for topic in reversed(listed) if marks.get(str(topic.id)) != topic.mark}
        due = {id: "read" for id, mark in marks.items() if mark == "failed"} | changed
        if quiet := [id for id in marks if id not in due]:
            in_turn = quiet[turn % len(quiet)]
            due[in_turn] = marks[in_turn]
        failures = []
        for id, mark in due.items():
            if id in changed:
                marks.pop(id, None)  # the most recently active stand last
            try:
                await Topic(self._site, int(id), self._fetcher, self._threads).poll(turn // max(1, len(quiet)))
                marks[id] = mark
            except TopicGone:
                marks.pop(id, None)
            except MonitorError as error:  # one bad topic must not hide the others
                marks[id] = "failed"
                failures.append(f"topic {id}: {error}")
        since = max((topic.bumped_at.timestamp() for topic in listed), default=saved["since"])
        await self._threads.keeper.save(key, {"since": since, "marks": dict(list(marks.items())[-MAX_RECENT_TOPICS:])})
        if failures:
            raise FetchError("; ".join(failures[:3]))

    async def _active_since(self, since: float | None) -> list[_Listed]:
        """The most recently active first: all since that time or, the first time, the first few."""
        topics: dict[int, _Listed] = {}
        for number in count():
            page, before = await self._page(number), len(topics)
            topics |= {topic.id: topic for topic in page.topics}
            oldest = min((topic.bumped_at for topic in page.topics if not topic.pinned), default=datetime.now(UTC))
            has_enough = len(topics) >= self._first_topics if since is None else oldest.timestamp() <= since
            if has_enough or not page.more_topics_url or len(topics) == before:
                break
        ordered = sorted(topics.values(), key=lambda topic: topic.bumped_at, reverse=True)
        recent = [topic for topic in ordered if since is not None and topic.bumped_at.timestamp() > since]
        return max(recent, ordered[: self._first_topics], key=len)

    async def _page(self, number: int) -> _TopicList:
        return (await _fetch(self._fetcher, f"{self._listing}?order=activity&page={number}", _Listing)).topic_list
