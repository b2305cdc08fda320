"""A board of 500 live calls, all of which keep changing."""

import threading
import time
from itertools import count

from tests.bench.common import percentile, report
from tests.bench.dashboard.pages import open_page, seconds_until
from tests.calls import FORBIDDEN, WELCOME, call

CALLS, UTTERANCES_A_SECOND, KEYS, ALERTS = 500, 100, 100, 10
TIME_KEYS = """() => {
  window.keyTimes = [];
  const note = ({ timeStamp }) => painted("body").then((now) => keyTimes.push(now - timeStamp));
  addEventListener("keydown", note);
  longestTask = 0;
}"""


def measure(server, browser, data):
    for number in range(CALLS):
        server.send(f"c{number}", call(WELCOME, title=f"Call {number}"))
    stop = threading.Event()
    talk = threading.Thread(target=_keep_talking, args=(server, stop))
    talk.start()
    try:
        page = open_page(browser, server.page_url())
        report(f"a board of {CALLS} calls painted", seconds_until(page, f".board li:nth-child({CALLS})"), "s")
        _time_keys(page)
        delays = [_seconds_to_the_top(server, page, f"c{number}") for number in range(ALERTS)]
        report("from an alert's utterance to its row at the top: median", percentile(delays, 50), "s")
    finally:
        stop.set()
        talk.join()


def _keep_talking(server, stop):
    began = time.monotonic()
    for sent in count():
        server.send(
            f"c{ALERTS + sent % (CALLS - ALERTS)}", {"speaker": "Client", "text": f"It went well in week {sent}."}
        )
        if stop.wait(began + sent / UTTERANCES_A_SECOND - time.monotonic()):
            return report("utterances a second meanwhile", sent / (time.monotonic() - began))
    return None


def _time_keys(page):
    page.evaluate(TIME_KEYS)
    page.locator(".board a").first.focus()
    for _ in range(KEYS):
        page.keyboard.press("Tab")
        page.wait_for_timeout(90)
    times = page.evaluate("keyTimes")
    report("from a key to the next paint: median", percentile(times, 50), "ms", at_most=100)
    report("  95th percentile", percentile(times, 95), "ms", at_most=100)
    report("the page's longest task (0 if none reached 50 ms)", page.evaluate("longestTask"), "ms")


def _seconds_to_the_top(server, page, meeting):
    began = time.monotonic()
    server.send(meeting, {"speaker": "Coach", "text": FORBIDDEN})
    seconds_until(page, f".board li:first-child a[href='#meeting={meeting}']")
    return time.monotonic() - began
