"""Each user's whole job, from an empty server to an export, without a terminal."""

import json
import shlex

import httpx
import pytest
from playwright.sync_api import expect

from monitor.batch import analyze_file
from tests.browser.checks import check_page, export
from tests.calls import FORBIDDEN, MARKUP, SCRIPT, WELCOME
from tests.plugins.forums.forum import Forum
from tests.support import DEMO, Server, read_events

MEETING, THREAD = DEMO / "launch-planning.jsonl", DEMO / "forum-thread.jsonl"


@pytest.fixture
def empty_server(tmp_path):
    with Server(tmp_path / "data") as server:
        yield server


def click(scope, name, role="button"):
    """After a link it waits for the old page to go, whose fields can have the same labels as the new one's."""
    target = scope.get_by_role(role, name=name, exact=True)
    target.wait_for()
    old_page = target.page.locator("main > *").first.element_handle()
    target.click()
    if role == "link":
        old_page.wait_for_element_state("hidden")


def sender_from_snippet(page):
    """Sends as the command that the page offers would."""
    click(page, "Send from a program")
    words = shlex.split(page.get_by_label("Command").input_value())
    check_page(page)
    page.keyboard.press("Escape")
    headers = dict(word.split(": ") for word in words if word.startswith(("Authorization", "Content-Type")))
    return lambda events: httpx.post(words[1], headers=headers, json=events, timeout=120).raise_for_status()


def test_the_facilitator(empty_server, open_page, tmp_path):
    info, *said, _ = read_events(MEETING)
    page = open_page(empty_server.page_url())
    expect(page.get_by_text("No meetings yet")).to_be_visible()
    check_page(page)
    click(page, "Run a meeting", "link")
    page.get_by_label("Title").fill(info["title"])
    page.get_by_label("Agenda", exact=True).fill("\n".join(info["agenda"]))
    page.get_by_label("Series or team").fill(MARKUP)
    check_page(page)
    click(page, "Create")
    expect(page.get_by_role("link", name="Use the microphone")).to_be_visible()
    send = sender_from_snippet(page)
    with page.expect_popup() as popup:
        click(page, "Compact view")
    compact = popup.value

    [drift] = (alert for alert in analyze_file(MEETING)[0]["alerts"] if alert["kind"] == "drift")
    ids = [row["id"] for row in said]
    astray = ids.index(drift["utterance"]) + 1
    send(said[:astray])
    for view in (page, compact):
        expect(view.locator("[data-tile=drift]")).to_contain_text("Off topic")
        expect(view.locator("[data-tile=agenda]")).to_contain_text("Launch date and marketing plan")
        expect(view.locator("[data-tile=agenda]")).to_contain_text("of 4:00")
        expect(view.locator("[data-tile=participation]")).to_contain_text("4 people")
        expect(view.locator(".alert.warning[data-kind=drift]")).to_contain_text("Return to")
        check_page(view)
    expect(page.locator("#connection")).to_contain_text("lag")
    page.locator(".alert.warning[data-kind=drift] .advice").click()
    expect(page.locator(".turns .shown")).to_contain_text(said[ids.index(drift["evidence"][0])]["text"])
    click(compact, "Got it")
    expect(page.get_by_text("Nothing needs attention")).to_be_visible()
    compact.close()

    send(said[astray:])
    click(page, "End meeting")
    click(page, "End it")
    expect(page.locator("[data-tile=drift]")).to_contain_text("% on topic")
    slider = page.get_by_role("slider", name="Point in the meeting")
    expect(page.get_by_text("Drag to see")).to_be_visible()
    slider.fill(str(round(int(slider.get_attribute("max")) * said[astray - 1]["start"] / said[-1]["end"])))
    expect(page.locator("[data-tile=drift]")).to_contain_text("Off topic")
    expect(page.locator(".alert.warning[data-kind=drift]")).to_be_visible()
    expect(page.locator(".turns .shown")).to_be_in_viewport()
    click(page, "Back to the end")
    expect(page.locator("[data-tile=drift]")).to_contain_text("% on topic")

    assert export(page, "Captions as WebVTT").count("-->") == len(said)
    assert len(json.loads(export(page, "Everything as JSON"))["utterances"]) == len(said)
    (report := tmp_path / "report.html").write_text(export(page, "Report"), encoding="utf-8")
    printed = open_page(report.as_uri())
    expect(printed.get_by_role("img", name="The course of the meeting")).to_be_visible()
    check_page(printed)

    click(page, "Meetings", "link")
    click(page, "New meeting", "link")
    page.get_by_label("Series or team").fill(MARKUP)
    click(page, "Create")
    page.get_by_label("Upload a file").set_input_files({"name": "a.txt", "mimeType": "text/plain", "buffer": b""})
    expect(page.get_by_text("a.txt: the file is empty")).to_be_visible()
    page.get_by_label("Upload a file").set_input_files(MEETING)
    click(page, "Trend", "link")
    expect(page.get_by_role("heading", name="2 meetings")).to_be_visible()
    expect(page.get_by_role("region", name="On topic").locator(".point")).to_have_count(2)
    check_page(page)

    page.get_by_role("link", name=info["title"]).first.click()
    click(page, "Delete")
    click(page.get_by_role("dialog"), "Delete")
    expect(page.get_by_role("region", name="Finished").get_by_role("link")).to_have_count(1)


def test_the_supervisor(empty_server, open_page):
    page = open_page(empty_server.page_url(), color_scheme="dark")
    click(page, "Scripts", "link")
    page.get_by_label("Name").fill(MARKUP)
    page.get_by_label("Steps").fill('{"steps": ')
    trial = page.get_by_role("region", name="Try it")
    expect(trial).to_contain_text("not valid JSON")
    page.get_by_label("Read from a file").set_input_files(
        {"name": "s.md", "mimeType": "text/plain", "buffer": f"Speaker: Maya\n{SCRIPT}".encode()}
    )
    page.get_by_label("What the coach might say").fill("Thanks for making time. How have things been since we spoke?")
    expect(trial).to_contain_text("1 of 2 steps ticked")
    check_page(page)

    click(page, "Save")
    senders = {}
    for title in (MARKUP, "Second call"):
        click(page, "Start a call with it", "link")
        page.get_by_label("Title").fill(title)
        page.get_by_label("Coach (optional)").fill("Maya Lind")
        click(page, "Create")
        senders[title] = sender_from_snippet(page)
        senders[title]({"speaker": "Maya", "text": WELCOME})
        click(page, "Scripts", "link")
        click(page, MARKUP, "link")

    click(page, "Meetings", "link")
    rows = page.get_by_role("region", name="Live").get_by_role("link")
    expect(rows).to_contain_text(["Second call", MARKUP])
    expect(rows.first).to_contain_text("1 of 2 steps")
    senders[MARKUP]({"speaker": "Maya", "text": FORBIDDEN})
    expect(rows).to_contain_text([MARKUP, "Second call"])
    expect(rows.first).to_contain_text("you should have known")
    expect(page.locator("#announcements")).to_contain_text("Forbidden phrase")
    check_page(page)
    page.get_by_label("Search titles").fill("second")
    expect(rows).to_have_count(1)
    expect(rows).to_contain_text("Second call")
    page.get_by_label("Search titles").fill("")
    page.get_by_label("Only those with a problem").check()
    expect(rows).to_have_count(1)
    rows.filter(has_text="bold").click()

    click(page, "Share")
    page.get_by_label("The link lets them").select_option("coach")
    click(page, "Create link")
    coach = open_page(page.get_by_label("Link", exact=True).input_value(), viewport={"width": 360, "height": 740})
    page.keyboard.press("Escape")
    page.get_by_label("Note to the coach").fill("Ask for the goal now")
    click(page, "Send note")
    expect(coach.get_by_text("Ask for the goal now")).to_be_visible()
    expect(coach.get_by_role("region", name="Script")).to_contain_text("Next: What is the one thing")
    check_page(coach)
    check_page(page)

    click(page, "End meeting")
    click(page, "End it")
    report = export(page, "Report")
    assert "✓ Done" in report
    assert "Ask for the goal now" not in report
    click(page, "Cohorts", "link")
    expect(page.frame_locator("iframe").get_by_role("row", name="Maya Lind (1)")).to_be_visible()
    check_page(page)


def test_the_moderator(open_page, tmp_path):
    info, *posts = (event for event in read_events(THREAD) if event.get("type") != "end")
    with Forum() as forum:
        for topic in (1, 2, 3):
            texts = [info["anchor"], *(post["text"] for post in posts)]
            forum.start(topic, *texts, title=f"{info['title']} {topic}{MARKUP if topic == 2 else ''}")
        with Server(tmp_path, "--set", f'forums.hosts=["{forum.host}"]') as server:
            page = open_page(server.page_url(page="review"))
            for topic in (1, 2, 3):
                if topic > 1:
                    page.goto(server.page_url(page="start", kind="forum"))
                else:
                    expect(page.get_by_text("Nothing to review")).to_be_visible()
                    click(page, "Watch a forum", "link")
                page.get_by_label("Address of a Discourse topic").fill(f"{forum.url}/t/bread/{topic}")
                check_page(page)
                click(page, "Watch")
                expect(page.locator(".turns li")).to_have_count(len(texts))

            click(page, "Review", "link")
            post = page.get_by_role("region", name="The flagged post")
            expect(page.get_by_text("3 waiting")).to_be_visible()
            expect(post).to_contain_text("moved away from its subject")
            expect(post.locator(".flagged").first).to_be_visible()
            expect(post.locator(".post:not(.flagged)").last).to_be_visible()
            assert post.get_by_role("link", name="Open the post").get_attribute("href").startswith(forum.url)
            page.keyboard.press("j")
            expect(post.get_by_role("heading")).to_contain_text(MARKUP)
            check_page(page)
            page.keyboard.press("d")
            expect(page.get_by_text("Dismissed the flag")).to_be_visible()
            expect(post.get_by_role("heading")).to_contain_text("rise 3")
            page.keyboard.press("c")
            page.keyboard.press("c")
            expect(page.get_by_text("Nothing to review")).to_be_visible()

            click(page, "Trends", "link")
            wrong = page.get_by_role("region", name="Alerts marked wrong")
            expect(wrong.get_by_role("row", name="Off topic")).to_contain_text("33%")
            click(page, "Meetings", "link")
            page.get_by_role("link", name="bold").click()
            expect(page.get_by_role("heading", level=1)).to_contain_text(MARKUP)
            assert export(page, "Alerts as CSV").rstrip().endswith("True,True")
