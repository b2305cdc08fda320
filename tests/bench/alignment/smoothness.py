"""The recurrence plot in Chromium, zoomed and dragged."""

from tempfile import TemporaryDirectory

from monitor.analyzer import Json
from tests.bench.common import percentile, report
from tests.chromium import chromium
from tests.support import Server

FRAMES = 240
# Zooms in and out again around a moving point, one wheel event a frame, so that most frames show new tiles.
SWEEP = """async (canvas, frames) => {
    const box = canvas.getBoundingClientRect();
    const times = [];
    for (let frame = 0; frame < frames; frame++) {
        const point = { clientX: box.left + (box.width * frame) / frames, clientY: box.top + box.height / 3 };
        canvas.dispatchEvent(new WheelEvent("wheel", { deltaY: frame % 80 < 40 ? -40 : 40, ...point }));
        times.push(await new Promise(requestAnimationFrame));
    }
    return times.slice(1).map((time, at) => time - times[at]);
}"""


def plot_smoothness(rows: list[Json]) -> None:
    with TemporaryDirectory() as data, Server(data, "--set", "model=none") as server, chromium() as browser:
        server.send("long", [{"speaker": row["speaker"], "text": row["text"]} for row in rows])
        page = browser.new_page(viewport={"width": 1400, "height": 900})
        page.goto(server.page_url(meeting="long", page="recurrence"))
        canvas = page.get_by_role("application")
        canvas.wait_for()
        session = page.context.new_cdp_session(page)
        session.send("Performance.enable", {"timeDomain": "threadTicks"})
        gaps = canvas.evaluate(SWEEP, FRAMES)
        busy = {each["name"]: each["value"] for each in session.send("Performance.getMetrics")["metrics"]}
    name = f"plot of {len(rows):,} utterances"
    report(f"{name}: the page's CPU time a frame", 1000 * busy["TaskDuration"] / FRAMES, "ms", at_most=16.7)
    for rank in (50, 95):
        report(f"{name}: time between frames, percentile {rank}", percentile(gaps, rank), "ms")
