"""Ten hours of meetings played into one page, and opened anew."""

import json
import time
from pathlib import Path

import numpy as np

from tests.bench.common import long_meeting, percentile, report
from tests.bench.dashboard.pages import open_page, seconds_until, unfold_panels

HOURS, UTTERANCES, UPDATES, BATCH = 10, 15_000, 150, 1000
TIME_UPDATES = """async ([utterances, token]) => {
  const times = [];
  for (const utterance of utterances) {
    const [began, shown] = [performance.now(), painted(`.turns li[data-id="${utterance.id}"]`)];
    const headers = { Authorization: `Bearer ${token}` };
    await fetch("api/meetings/long/events", { method: "POST", headers, body: JSON.stringify(utterance) });
    times.push((await shown) - began);
    await new Promise((resolve) => setTimeout(resolve, 200 * Math.random()));
  }
  return times;
}"""


def measure_replay(server, browser, data):
    info, *said = long_meeting(data, HOURS + 2)
    length = max(UTTERANCES, sum(one["end"] <= HOURS * 3600 for one in said))
    server.send("long", info)
    page = open_page(browser, server.page_url(meeting="long"))
    seconds_until(page, ".tile")
    unfold_panels(page)
    print(f"A replay of {length:,} utterances and {said[length - 1]['end'] / 3600:.1f} hours")
    _replay(server, browser, page, said[:length])

    times = page.evaluate(TIME_UPDATES, [said[length : length + UPDATES], server.token])
    report("from sending an utterance to its paint, all panels open: median", percentile(times, 50), "ms", at_most=100)
    report("  95th percentile", percentile(times, 95), "ms", at_most=100)
    report("  longest", max(times), "ms")


def measure_opening(server, browser, data):
    events = long_meeting(data, HOURS + 2)[: 1 + UTTERANCES]
    for first in range(0, len(events), BATCH):
        server.send("long", events[first : first + BATCH])
    times = [_usable(server, browser) for _ in range(5)]
    report(f"{UTTERANCES:,} utterances opened, and a search answered: median", np.median(times), "s", at_most=2)
    server.stop()
    server.start()
    began = time.monotonic()
    report("  just after a restart, without the readings", _usable(server, browser, ".turns li"), "s", at_most=2)
    server.result("long")
    report("  the readings follow after", time.monotonic() - began, "s")


def _replay(server, browser, page, said):
    samples = []
    with server.socket("long") as socket:
        for tenth in np.array_split(said, 10):
            for utterance in tenth:
                socket.send(json.dumps(utterance))
                while not socket.recv().startswith('{"type":"ack"'):
                    pass
            seconds_until(page, f".turns li[data-id='{tenth[-1]['id']}']")
            samples.append(_memory(browser, page))
    for name, unit in (("renderer's memory", "MB"), ("JavaScript heap", "MB"), ("DOM nodes", ""), ("listeners", "")):
        print(f"{name} after each tenth: {' '.join(f'{sample[name]:.0f}' for sample in samples)} {unit}")
    renderer = [sample["renderer's memory"] for sample in samples]
    report("renderer's memory at the end, over that after the first tenth", renderer[-1] / renderer[0], "x")


def _memory(browser, page):
    session = page.context.new_cdp_session(page)
    session.send("HeapProfiler.collectGarbage")
    counters = session.send("Memory.getDOMCounters")
    processes = browser.new_browser_cdp_session().send("SystemInfo.getProcessInfo")["processInfo"]
    statuses = (Path(f"/proc/{one['id']}/status").read_text() for one in processes if one["type"] == "renderer")
    return {
        "renderer's memory": max(int(status.split("VmRSS:")[1].split()[0]) for status in statuses) / 1024,
        "JavaScript heap": session.send("Runtime.getHeapUsage")["usedSize"] / 2**20,
        "DOM nodes": counters["nodes"],
        "listeners": counters["jsEventListeners"],
    }


def _usable(server, browser, sign=".tile .word"):
    page = open_page(browser, server.page_url(meeting="long"))
    seconds_until(page, sign)
    page.get_by_label("Search the transcript").fill("microphone")
    seconds = seconds_until(page, ".turns mark")
    page.close()
    return seconds
