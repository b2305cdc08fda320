from playwright.sync_api import expect

from tests.bench.drift.written import WRITTEN
from tests.browser.checks import check_page
from tests.calls import new_workspace
from tests.support import DEMO, read_events

RELEASE = WRITTEN["release"]


def test_a_host_accepts_a_digression_and_edits_the_agenda(server, meeting_id, open_page):
    header = {**RELEASE.header, "agenda": ["Checkout <b>bugs</b> (1 min)", *RELEASE.agenda[1:]]}
    server.send(meeting_id, [header, *RELEASE.utterances[:14]])
    page = open_page(server.page_url(meeting=meeting_id))
    relevance, agenda = (page.get_by_role("region", name=name, exact=True) for name in ("Relevance", "Agenda"))
    expect(relevance.locator(".tag")).to_have_text("Off topic")
    expect(relevance.locator(".scatterlayer .js-line")).to_be_visible()
    relevance.get_by_role("button", name="This is on topic").click()
    expect(relevance.locator(".tag")).to_have_text("On topic")
    assert [alert["status"] for alert in server.result(meeting_id)["alerts"] if alert["kind"] == "drift"] == ["cleared"]

    expect(agenda.get_by_role("listitem").first).to_contain_text("Checkout <b>bugs</b>nowover time")
    agenda.get_by_role("button", name="Edit the agenda").click()
    page.get_by_role("dialog").locator("textarea[name=agenda]").fill("Checkout <b>bugs</b> (9 min)\nOffice move")
    page.get_by_role("button", name="Save").click()
    expect(agenda.get_by_role("listitem").last).to_have_text("2. Office movenot reached")
    expect(agenda).not_to_contain_text("over time")

    relevance.get_by_text("Adjust").click()
    with page.expect_response("**/events"):
        relevance.get_by_label("Sensitivity").select_option("low")
    assert server.result(meeting_id)["drift"]["sensitivity"] == "low"


def test_a_moderator_accepts_one_post_of_a_thread_with_no_anchor(server, meeting_id, open_page):
    talk = [{"id": one["id"], "text": one["text"]} for one in (*RELEASE.utterances[1:3], RELEASE.digression[2])]
    server.send(meeting_id, [{"type": "meeting", "kind": "forum"}, *talk])
    relevance = open_page(server.page_url(meeting=meeting_id)).get_by_role("region", name="Relevance")
    expect(relevance).to_contain_text("Judged against the opening post")
    expect(relevance).to_contain_text("The referee")
    relevance.get_by_role("button", name="This post is on topic").last.click()
    expect(relevance).not_to_contain_text("The referee")


def test_review_marks_the_stray_posts_that_came_after_the_alert(server, meeting_id, open_page):
    token = new_workspace(server, meeting_id)
    server.send("thread", read_events(DEMO / "forum-thread.jsonl"), token)
    page = open_page(server.page_url(token, page="review"))
    expect(page.locator("article", has_text="Also off topic")).to_contain_text(["Sell the car", "Do not get me"])
    flagged, before, after = (page.locator("article", has_text=words) for words in ("racket", "Chlorine", "Sell the"))
    ink = flagged.evaluate("(post) => getComputedStyle(post).color")
    expect(after).to_have_css("color", ink)
    expect(before).not_to_have_css("color", ink)
    check_page(page)
