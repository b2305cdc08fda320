"""Tells from an address what is to be watched."""

import re
from urllib.parse import urlsplit

from monitor_plugins.fetching import Fetcher, origin_of
from monitor_plugins.forums.discourse import FIRST_TOPICS, Category, Topic
from monitor_plugins.forums.feeds import FeedWatch
from monitor_plugins.forums.thread import Threads

Watch = Topic | Category | FeedWatch

# A forum may live in a folder, and a topic's address may lack its slug or end in a post's number.
_TOPIC = re.compile(r"(.*?)/t/(?:(?!\d+/)[^/]+/)?(\d{1,18})(?:/\d+|/last)?(?:\.json)?/?")
_CATEGORY = re.compile(r"(.*?)(?:(/c/(?:[^/]+/)*?\d+)(?:/l/[a-z]+)?|/latest)(?:\.json)?/?")


def watch_for(url: str, fetcher: Fetcher, threads: Threads, first_topics: int = FIRST_TOPICS) -> Watch:
    origin, path = origin_of(url), urlsplit(url).path
    if found := _TOPIC.fullmatch(path):
        return Topic(origin + found[1], int(found[2]), fetcher, threads)
    if found := _CATEGORY.fullmatch(path):
        return Category(origin + found[1], found[2] or "", fetcher, threads, first_topics)
    return FeedWatch(url.partition("#")[0], fetcher, threads)
