"""A Discourse topic saved from `/t/{id}.json`."""

import logging
from typing import Any

from monitor.analyzer import Options
from monitor.events import Event, Utterance
from monitor.plugin import Conversation, InputFile, Reader
from monitor_plugins.files.json_values import first_object, json_values
from monitor_plugins.files.records import Record
from monitor_plugins.files.turns import at
from monitor_plugins.forums.discourse_posts import post_event, thread_info

logger = logging.getLogger(__name__)


class _Stream(Record):
    posts: list[dict[str, Any]]
    stream: list[int] = []  # noqa: RUF012 (pydantic copies defaults)


class _Topic(Record):
    post_stream: _Stream
    id: int | None = None
    title: str | None = None


class DiscourseReader(Reader[Options]):
    name = "discourse_file"
    priority = 74

    def recognises(self, file: InputFile) -> bool:
        return "post_stream" in first_object(file.text)

    def read(self, file: InputFile) -> list[Conversation]:
        """The file may hold several topics, or several pages of one, one after another."""
        topics: dict[int | None, list[_Topic]] = {}
        for place, value in json_values(file.text):
            with at(place):
                page = _Topic.model_validate(value)
            topics.setdefault(page.id, []).append(page)
        return [Conversation(_events(pages), str(topic)) for topic, pages in topics.items()]


def _events(pages: list[_Topic]) -> list[Event]:
    posts: dict[int, Utterance] = {}
    saved = 0
    for page in pages:
        saved += len(page.post_stream.posts)
        for index, post in enumerate(page.post_stream.posts):
            with at(f"post_stream.posts[{index}]"):
                if isinstance(event := post_event(post), Utterance):
                    posts[int(event.id or 0)] = event.model_copy(update={"revision": 0})
    info = thread_info(pages[0].title, posts[1].text if 1 in posts else None)
    if saved < (total := len(pages[0].post_stream.stream)):
        logger.warning(
            "This file holds %d of the topic's %d posts. Save it with ?print=true to get more.", saved, total
        )
        info = info.model_copy(update={"title": f"{info.title or 'Topic'} ({saved} of {total} posts)"})
    return [info, *(posts[number] for number in sorted(posts))]
