"""Runs the watchers once, into meetings that are held in memory."""

from collections.abc import Iterator, Sequence
from textwrap import shorten
from typing import Any

from monitor import Meeting, Settings, Update
from monitor.analyzer import Json
from monitor.errors import BadInput, MonitorError
from monitor.events import Event
from monitor_plugins.fetching import checked_address
from monitor_plugins.forums.options import ForumOptions
from monitor_plugins.forums.thread import Threads
from monitor_plugins.forums.watches import watch_for

EXCERPT_CHARACTERS = 100


class Rehearsal:
    """Stands in for the server."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._meetings: dict[str, Meeting] = {}
        self._saved: dict[str, Any] = {}

    async def read(self, urls: Sequence[str], threads: int) -> list[str]:
        """Returns what went wrong. Whoever types an address has named its host."""
        addresses = list(map(checked_address, urls))
        fetcher = self._settings.options("forums", ForumOptions).fetcher(also=addresses)
        problems = []
        for url in addresses:
            try:
                before = len(self._meetings)
                watch = watch_for(url, fetcher, Threads(self), threads)
                await watch.poll()
                if len(self._meetings) == before and watch.meeting not in self._meetings:
                    raise BadInput("it holds no posts")
            except MonitorError as error:
                problems.append(f"{url}: {error}")
        await fetcher.close()
        return problems

    def results(self) -> list[Json]:
        return [meeting.result(id) for id, meeting in self._meetings.items()]

    async def submit(self, meeting: str, events: Sequence[Event | Json]) -> Update:
        if meeting not in self._meetings:
            self._meetings[meeting] = Meeting(settings=self._settings, kind="forum")
        return self._meetings[meeting].feed_all(events)

    async def load(self, key: str) -> Any:
        return self._saved.get(key)

    async def save(self, key: str, value: Any) -> None:
        self._saved[key] = value


def describe(result: Json) -> Iterator[str]:
    info, posts = result["meeting"], {post["id"]: post for post in result["utterances"]}
    yield f"{info['title'] or result['source']} (posts: {len(posts):,}, alerts: {len(result['alerts'])})"
    for name, state in result["analyzers"].items():
        if state["status"] == "failed" or (name == "drift" and state["status"] == "abstains"):
            yield f"  Not judged for {name}: {state['reason']}"
    for alert in result["alerts"]:
        yield f"  {alert['kind']}: {alert['message']}"
        if post := posts.get(alert["evidence"][0] if alert["evidence"] else alert["utterance"]):
            yield f"    {post['speaker'] or 'Someone'}: {shorten(post['text'], EXCERPT_CHARACTERS, placeholder='…')}"
            yield f"    {post.get('url') or info['url'] or ''}".rstrip()
    yield ""


def total(results: Sequence[Json]) -> str:
    alerts = [len(result["alerts"]) for result in results]
    posts = sum(len(result["utterances"]) for result in results)
    return f"Flagged threads: {sum(map(bool, alerts))} of {len(results)}. Alerts: {sum(alerts)} in {posts:,} posts."
