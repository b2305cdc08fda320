"""Makes the README's picture: `python -m tests.screenshot`."""

from pathlib import Path
from tempfile import TemporaryDirectory

from tests.chromium import chromium
from tests.support import DEMO, Server, read_events

PICTURE = Path(__file__).parents[1] / "docs" / "screenshot.png"
UTTERANCES_AFTER_THE_ALERT = 2


def main():
    events = iter(read_events(DEMO / "launch-planning.jsonl"))
    with TemporaryDirectory() as folder, Server(Path(folder)) as server, chromium() as browser:
        for event in events:
            server.send("launch", event)
            if any(alert["kind"] == "drift" for alert in server.result("launch")["alerts"]):
                break
        server.send("launch", [next(events) for _ in range(UTTERANCES_AFTER_THE_ALERT)])
        page = browser.new_page(viewport={"width": 1360, "height": 860}, device_scale_factor=1.5)
        page.goto(server.page_url(meeting="launch"))
        page.locator(".alert.warning").wait_for()
        page.locator(".lane .off").wait_for()
        page.wait_for_load_state("networkidle")
        page.screenshot(path=PICTURE)


if __name__ == "__main__":
    main()
