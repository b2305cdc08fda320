import asyncio
import gzip
import subprocess
import sys
from types import SimpleNamespace

import httpx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from monitor.errors import BadInput, TooLarge
from monitor_plugins import fetching
from monitor_plugins.fetching import MAX_REPLY_BYTES, Fetcher, FetchError, origin_of
from tests.plugins.network import WebServer, monitor_in


async def get(url, *servers, keys=None):
    fetcher = Fetcher([server.host for server in servers], 1000, keys or {})
    try:
        return await fetcher.get(url)
    finally:
        await fetcher.close()


async def test_a_key_does_not_follow_a_redirect_to_another_named_host():
    with WebServer() as forum, WebServer() as other:
        forum.script = [(301, b"", {"Location": "/moved"}), (302, b"", {"Location": other.url})]
        await get(forum.url, forum, other, keys={forum.url: {"Api-Key": "key"}})
    assert [request.headers["Api-Key"] for request in forum.requests + other.requests] == ["key", "key", None]


async def test_endless_redirects_and_huge_replies_are_refused():
    with WebServer() as forum:
        forum.script = [(200, gzip.compress(bytes(MAX_REPLY_BYTES + 1)), {"Content-Encoding": "gzip"})]
        with pytest.raises(TooLarge):
            await get(forum.url, forum)
        forum.script = [(302, b"", {"Location": "/again"})] * 10
        with pytest.raises(FetchError, match="redirects more than"):
            await get(forum.url, forum)


async def test_requests_stay_within_the_allowance(monkeypatch):
    now = 0

    async def sleep(seconds):
        nonlocal now
        now += seconds

    monkeypatch.setattr(fetching, "time", SimpleNamespace(monotonic=lambda: now))
    monkeypatch.setattr(fetching, "asyncio", SimpleNamespace(**vars(asyncio) | {"sleep": sleep}))
    times = []
    with WebServer() as forum:
        fetcher = Fetcher([forum.host], 8, {})
        for _ in range(12):
            await fetcher.get(forum.url)
            times.append(now)
        await fetcher.close()
    assert times == [0, 0, 10, 10, 20, 20, 30, 30, 60, 60, 70, 70]


@given(
    st.lists(st.sampled_from(["a.example", "b.example", "@", ":", "81", "/", "\\", "#", "?", "%40", " "]), max_size=6)
)
def test_the_host_that_is_checked_is_the_host_that_would_be_asked(parts):
    url = "https://" + "".join(parts)
    try:
        origin = origin_of(url)
    except BadInput:
        return
    assert origin == f"https://{httpx.URL(url).netloc.decode()}"


async def test_unconfigured_plugins_are_off_and_open_no_webhook(tmp_path):
    async with monitor_in(tmp_path) as monitor:
        for plugin in ("mqtt", "notify", "vexa", "attendee"):
            assert (await monitor.status(plugin))["status"] == "off"
        assert not [path for path in (await monitor.http.get("/openapi.json")).json()["paths"] if "hooks" in path]
        assert (await monitor.http.get("/api/forums")).json() == {"hosts": [], "watches": []}


def test_loading_the_plugins_imports_nothing_heavy():
    code = """
import sys
from monitor import registry
assert not registry.load("sources").failed and not registry.load("sinks").failed
assert not {"aiomqtt", "paho", "apprise", "lxml"} & sys.modules.keys()
"""
    subprocess.run([sys.executable, "-c", code], check=True)
