"""Bad tokens, failed and late answers, and a tab that stays open all day."""

import pytest
from playwright.sync_api import expect

from monitor.testing import sample_talk
from tests.browser.checks import check_page
from tests.monitor.toys import talk
from tests.support import eventually

CUT_SHORT = {"status": 200, "body": '{"seq": '}
FIRST_INK = "(canvas) => canvas.getContext('2d').getImageData(2, 12, 1, 1).data.join()"


def test_a_wrong_token_is_said_to_be_wrong(server, open_page):
    page = open_page(server.url)
    problem = page.get_by_text("not valid")
    expect(page.get_by_label("Token")).to_be_focused()
    expect(problem).to_have_count(0)
    for wrong in ("guess", f"“{server.token}”"):
        field = page.get_by_label("Token").element_handle()
        field.fill(wrong)
        field.press("Enter")
        field.wait_for_element_state("hidden")
        expect(problem).to_be_visible()


def test_signing_out_holds_for_the_other_tabs_but_not_for_a_link(server, meeting_id, open_page):
    server.send(meeting_id, talk("before"))
    page = open_page(server.page_url(page="influence"))
    other, guest = page.context.new_page(), page.context.new_page()
    other.goto(server.page_url(page="influence"))
    guest.goto(server.page_url(server.link(meeting_id, "view")))
    expect(other.get_by_role("heading", name="Who moves whom")).to_be_visible()
    page.get_by_role("button", name="Preferences").click()
    page.get_by_role("button", name="Sign out").click()
    expect(other.get_by_role("heading", name="Sign in")).to_be_visible()
    server.send(meeting_id, talk("after", first=1))
    expect(guest.locator(".turns li p")).to_have_text(["before", "after"])


@pytest.mark.parametrize(
    ("path", "answer"), [("api/access", {"status": 502}), ("pulse", CUT_SHORT), ("pulse", {"status": 429})]
)
def test_the_page_outlasts_one_bad_answer(server, meeting_id, open_page, path, answer):
    server.send(meeting_id, talk("before"))
    page = open_page(f"{server.url}/healthz")
    page.route(f"**/{path}", lambda route: route.fulfill(**answer), times=1)
    with page.expect_request_finished(lambda request: request.url.endswith(path)):
        page.goto(server.page_url(meeting=meeting_id))
    expect(page.locator(".turns li p")).to_have_text(["before"])
    server.send(meeting_id, talk("after", first=1))
    expect(page.locator(".turns li p")).to_have_text(["before", "after"])


def test_a_late_answer_does_not_replace_a_newer_one(server, open_page):
    page, held = open_page(server.page_url(page="influence")), []
    page.route("**/api/influence", lambda route: held.append(route), times=1)
    chooser = page.get_by_label("Open a table of answers")
    for name in ("first.csv", "second.csv"):
        with page.expect_request("**/api/influence"):
            chooser.set_input_files({"name": name, "mimeType": "text/csv", "buffer": b"a,b\n1,2\n"})
    problem = page.locator("main .problem")
    newer = problem.inner_text()
    with page.expect_request_finished():
        held[0].fulfill(status=422, json={"detail": "late"})
    page.evaluate("fetch('healthz').then(() => null)")
    assert problem.inner_text() == newer


def test_the_map_asks_again_for_a_lost_tile_and_follows_the_theme(server, meeting_id, open_page):
    server.send(meeting_id, sample_talk(10))
    page = open_page(f"{server.url}/healthz")
    page.route("**/tile?*", lambda route: route.abort(), times=1)
    page.goto(server.page_url(meeting=meeting_id, page="recurrence"))
    expect(page.locator("#toast")).to_have_text("The server cannot be reached.")
    page.get_by_role("button", name="Show all").click()
    canvas = page.get_by_role("application").element_handle()
    page.wait_for_function(f"(canvas) => ({FIRST_INK})(canvas) === '29,91,184,255'", arg=canvas)
    page.emulate_media(color_scheme="dark")
    page.wait_for_function(f"(canvas) => ({FIRST_INK})(canvas) === '132,179,255,255'", arg=canvas)


def test_a_meeting_that_has_been_left_is_not_kept_in_memory(server, meeting_id, open_page):
    for id in (meeting_id, f"{meeting_id}-next"):
        server.send(id, [{"type": "meeting", "title": id, "agenda": ["Budget"]}, *sample_talk(5)])
    page = open_page(server.page_url(meeting=meeting_id))
    page.wait_for_function("() => document.querySelector('.js-plotly-plot') !== null")
    page.evaluate("() => { window.left = new WeakRef(document.querySelector('.meeting')); }")
    page.goto(server.page_url(meeting=f"{meeting_id}-next"))
    page.wait_for_function("() => !left.deref()?.isConnected && document.querySelector('.js-plotly-plot') !== null")

    def is_collected():
        page.request_gc()
        return page.evaluate("!left.deref()")

    eventually(is_collected)


def test_other_tabs_learn_that_an_upload_has_failed(server, meeting_id, open_page):
    server.send(meeting_id, {"type": "meeting"})
    page, other = (open_page(server.page_url(meeting=meeting_id)) for _ in range(2))
    sources = other.get_by_role("region", name="Sources")
    expect(sources).to_be_visible()
    page.get_by_label("Upload a file").set_input_files({"name": "a.txt", "mimeType": "text/plain", "buffer": b""})
    expect(sources.get_by_text("The upload has failed.")).to_be_visible()
    expect(page.get_by_role("region", name="Sources").get_by_role("alert")).to_have_text("a.txt: the file is empty")


def test_a_deleted_meetings_words_leave_every_open_page(server, meeting_id, open_page):
    server.send(meeting_id, [{"type": "meeting", "title": "Merger"}, *talk("Merger talks", "Merger price")])
    host, plot = (open_page(server.page_url(meeting=meeting_id, page=name)) for name in ("meeting", "recurrence"))
    guest = open_page(server.page_url(server.link(meeting_id, "view")))
    host.get_by_role("button", name="Edit").first.click()
    plot.get_by_role("application").click()
    for words in (host.get_by_role("dialog"), plot.get_by_label("Chosen cell"), guest.get_by_label("Utterances")):
        expect(words).to_contain_text("Merger")
    server.http.delete(f"/api/meetings/{meeting_id}").raise_for_status()
    plot.evaluate("dispatchEvent(new Event('online'))")  # so that it asks now, and not at its next beat
    for page in (host, guest, plot):
        expect(page.get_by_text("The meeting was deleted.")).to_be_visible()
        assert "Merger" not in page.content()
    check_page(guest)


def test_a_link_that_was_cut_off_during_the_deletion_loses_the_words_too(server, meeting_id, open_page):
    def relay_without_the_closing(socket):
        socket.connect_to_server().on_close(lambda code, reason: None)

    server.send(meeting_id, talk("Merger talks"))
    guest = open_page(f"{server.url}/healthz")
    guest.route_web_socket("**/ws/**", relay_without_the_closing)
    guest.goto(server.page_url(server.link(meeting_id, "view")))
    expect(guest.get_by_label("Utterances")).to_contain_text("Merger")
    server.http.delete(f"/api/meetings/{meeting_id}").raise_for_status()
    guest.evaluate("dispatchEvent(new Event('online'))")
    expect(guest.get_by_text("This link or token is not valid here.")).to_be_visible()
    assert "Merger" not in guest.content()
