"""Every page, full of markup, with thirty speakers: in the light theme on a desktop, and in the dark on a phone."""

import pytest
from playwright.sync_api import expect

from tests.browser.checks import PHONE, check_page
from tests.calls import FORBIDDEN, MARKUP, SCRIPT, call, new_workspace
from tests.support import DEMO, read_events

LONG = f"{MARKUP} {'W' * 60}"
# What each page shows once it has drawn everything.
PAGES = {
    "meetings": ".board",
    "review": ".flagged",
    "scripts": "text=steps ticked",
    "trends": ".point",
    "cohort": "iframe",
    "influence": "h1",
    "start": "form",
    "meeting": ".js-plotly-plot",
    "compact": ".tile",
    "coach": ".checklist",
    "recurrence": "table",
    "speak": "form",
    "vote": ".ballot",
    "rate": "text=Two questions",
}


@pytest.fixture(scope="module")
def token(server):
    token = new_workspace(server, "every-page")
    info, *said, end = read_events(DEMO / "launch-planning.jsonl")
    said = [row | {"speaker": f"{n % 30} {LONG}", "text": f"{row['text']} {MARKUP}"} for n, row in enumerate(said)]
    about = call(title=LONG, group=LONG, agenda=[f"{item} {MARKUP}" for item in info["agenda"]])[0]
    poll = {"type": "poll", "poll": "p", "question": LONG, "options": [MARKUP, "no"]}
    coach = {"speaker": "Coach", "text": FORBIDDEN, "start": said[-1]["end"]}
    server.send("live", [about, *said, coach, poll, {"type": "note", "text": LONG}], token)
    server.send("over", [about, *said, coach, end], token)
    thread, *posts = read_events(DEMO / "forum-thread.jsonl")
    server.send("thread", [thread | {"group": LONG}, *posts], token)
    server.http.put("/api/scripts", json={"name": LONG, "text": SCRIPT}, headers=server.headers(token))
    return token


@pytest.mark.parametrize("looks", [{}, {"viewport": PHONE, "color_scheme": "dark"}], ids=["desktop", "phone"])
def test_every_page_passes(server, token, open_page, looks):
    page = open_page(server.url, **looks)
    expect(page.get_by_role("heading", name="Sign in")).to_be_visible()
    check_page(page)
    for name, sign in PAGES.items():
        page.goto(server.page_url(token, page=name, meeting="live" if name != "influence" else ""))
        expect(page.locator(f"body[data-page={name}]")).to_be_attached()
        if name == "meeting":
            expect(page.locator(".tile").first).to_be_visible()
            page.locator("details").evaluate_all("all => all.forEach((one) => { one.open = true; })")
        expect(page.locator("main").locator(sign).first).to_be_visible()
        check_page(page)


def test_the_theme_can_be_chosen_and_signing_out_forgets_the_token(server, token, open_page):
    page = open_page(server.page_url(token, page="trends"))
    line = page.locator(".js-line").first
    expect(line).to_have_css("stroke", "rgb(29, 91, 184)")
    page.get_by_role("button", name="Preferences").click()
    page.get_by_label("Theme").select_option("dark")
    expect(line).to_have_css("stroke", "rgb(132, 179, 255)")
    page.get_by_role("button", name="Sign out").click()
    expect(page.get_by_role("heading", name="Sign in")).to_be_visible()
    expect(page.locator("body")).to_have_css("background-color", "rgb(18, 21, 26)")
