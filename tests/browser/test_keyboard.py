"""The page is redrawn under the user's hands all the time, and must not take their place away."""

from playwright.sync_api import expect

from tests.calls import WELCOME, call, new_workspace
from tests.monitor.toys import talk


def test_the_focus_outlasts_a_redrawing(server, meeting_id, open_page):
    server.send(meeting_id, call(WELCOME))
    page = open_page(server.page_url(meeting=meeting_id))
    step = page.get_by_role("checkbox", name="most like to change")
    step.press("Space")
    expect(step).to_be_checked()
    expect(step).to_be_focused()

    edit = page.get_by_role("button", name="Edit", exact=True)
    edit.press("Enter")
    server.send(meeting_id, {**call("Hello")[1], "revision": 1})
    expect(page.locator(".turns li p")).to_have_text("Hello")
    page.keyboard.press("Escape")
    expect(edit).to_be_focused()


def test_the_tab_key_reaches_the_panels_without_passing_the_transcript(server, meeting_id, open_page):
    server.send(meeting_id, talk("one", "two"))
    page = open_page(server.page_url(meeting=meeting_id))
    expect(page.get_by_role("region", name="Decisions")).to_be_visible()
    page.get_by_role("slider").press("Tab")
    expect(page.locator(".panels :focus")).to_have_count(1)


def test_arrow_keys_go_through_the_series(server, meeting_id, open_page):
    token = new_workspace(server, meeting_id)
    for name in "abc":
        server.send(name, [{"type": "meeting", "title": f"Of {name}", "group": name}, {"type": "end"}], token)
    page = open_page(server.page_url(token, page="trends"))
    series = page.get_by_label("Series or team")
    series.focus()
    for name in series.locator("option").all_inner_texts():
        expect(page.get_by_role("link", name=f"Of {name}")).to_be_visible()
        page.keyboard.press("ArrowDown")
    assert series.locator("option").count() == 3


def test_a_screen_reader_is_told_of_the_new_note_alone(server, meeting_id, open_page):
    note = {"type": "note", "text": "Slow down"}
    server.send(meeting_id, [*call(), note])
    page = open_page(server.page_url(server.link(meeting_id, "coach")))
    notes = page.get_by_role("region", name="Private notes").locator("[aria-live] p")
    first = notes.first.element_handle()
    server.send(meeting_id, note)
    expect(notes).to_have_count(2)
    assert first.evaluate("(note) => note.isConnected")


def test_a_double_click_acts_once(server, meeting_id, open_page):
    server.send(meeting_id, {"type": "poll", "poll": "p", "question": "Which?", "options": ["this", "that"]})
    page = open_page(server.page_url(meeting=meeting_id))
    sent = []
    page.on("request", lambda request: request.method == "POST" and sent.append(request.url.rpartition("/")[2]))
    page.get_by_role("button", name="Close the first vote").click()
    page.get_by_role("button", name="Open the second vote").dispatch_event("click", {"detail": 2})
    page.get_by_role("button", name="Send from a program").evaluate("(button) => [button.click(), button.click()]")
    expect(page.get_by_role("dialog")).to_have_count(1)
    assert sent == ["events", "links"]
