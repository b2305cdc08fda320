"""Discourse's signed webhooks."""

import asyncio
import hmac
import logging
from collections.abc import Mapping, Sequence

from monitor.analyzer import Json
from monitor.errors import BadInput, MonitorError, Unauthorized
from monitor.events import MeetingInfo
from monitor.parsing import parse_json
from monitor_plugins.fetching import Fetcher
from monitor_plugins.forums.discourse import Topic
from monitor_plugins.forums.options import Site
from monitor_plugins.forums.thread import Thread, Threads

CATCH_UP_SECONDS = 8
"""For reading a thread that began before the webhook was set up. Discourse does not wait long for its answer."""

log = logging.getLogger(__name__)


class Webhooks:
    def __init__(self, sites: Sequence[Site], fetcher: Fetcher, threads: Threads) -> None:
        self.secrets = {site.url: site.webhook_secret.get_secret_value() for site in sites if site.webhook_secret}
        self._fetcher = fetcher
        self._threads = threads

    async def take(self, body: bytes, headers: Mapping[str, str]) -> None:
        site, event = self._sender(body, headers), headers.get("x-discourse-event", "")
        deadline = asyncio.get_running_loop().time() + CATCH_UP_SECONDS
        match parse_json(body):
            case {"post": {"topic_archetype": "private_message"}} | {"topic": {"archetype": "private_message"}}:
                pass
            case {"post": {"topic_id": int(id)} as post}:
                topic = Topic(site, id, self._fetcher, self._threads, deadline)
                async with self._threads.open(topic.meeting) as thread:
                    await _take_post(topic, thread, post, event)
            case {"topic": {"id": int(id)} as about}:
                topic = Topic(site, id, self._fetcher, self._threads, deadline)
                async with self._threads.open(topic.meeting) as thread:
                    await _take_topic(topic, thread, about, event)
            case {"post": _} | {"topic": _}:
                raise BadInput("this is not laid out as Discourse's webhook: it names no topic")

    def _sender(self, body: bytes, headers: Mapping[str, str]) -> str:
        given = headers.get("x-discourse-event-signature", "").encode()
        signers = [
            site
            for site, secret in self.secrets.items()
            if hmac.compare_digest(given, b"sha256=" + hmac.digest(secret.encode(), body, "sha256").hex().encode())
        ]
        if not signers:
            raise Unauthorized("the signature is missing or wrong")
        claimed = headers.get("x-discourse-instance")
        return claimed if claimed in signers else signers[0]


async def _take_post(topic: Topic, thread: Thread, post: Json, event: str) -> None:
    if event == "post_destroyed":  # its payload is made before the deletion, and shows nothing of it
        post = {**post, "user_deleted": True}
    while True:
        if thread.state.opening is None and post.get("post_number") != 1:
            await _catch_up(topic, thread)
        # A retry can come hours late, so only a recovery or a newer edit brings back what was deleted or hidden.
        topic.take(thread, post.get("topic_title"), post, may_restore=event == "post_recovered")
        if await thread.commit():
            return


async def _take_topic(topic: Topic, thread: Thread, about: Json, event: str) -> None:
    if event == "topic_destroyed":
        topic.remove_all(thread)
    elif event == "topic_recovered":
        await _catch_up(topic, thread)
    elif thread.state.info and isinstance(title := about.get("title"), str):
        thread.describe(MeetingInfo(title=title[:1000]))
    await thread.commit()


async def _catch_up(topic: Topic, thread: Thread) -> None:
    try:
        await topic.read(thread)
    except (MonitorError, TimeoutError) as error:
        log.warning(
            "forums: the earlier posts of %s could not be read: %s", topic.url, str(error) or "it took too long"
        )
