import json

from playwright.sync_api import expect

from tests.browser.checks import check_page
from tests.calls import FORBIDDEN, MARKUP, WELCOME, call
from tests.monitor.toys import talk
from tests.support import DEMO, Server, read_events

NOTE_NOTIFICATIONS = """() => {
  window.notified = [];
  window.Notification = class {
    static permission = "granted";
    static requestPermission = async () => "granted";
    constructor(title) { notified.push(title); }
  };
}"""


def test_a_conversation_over_the_websocket_moves_the_page(server, meeting_id, open_page):
    page = open_page(server.page_url(meeting=meeting_id))
    expect(page.get_by_text("Nothing has been said yet.")).to_be_visible()
    events = read_events(DEMO / "launch-planning.jsonl")
    seen = []
    with server.socket(meeting_id) as socket:
        for event in events:
            socket.send(json.dumps(event))
            while (message := json.loads(socket.recv(60)))["type"] != "ack":
                for alert in message["alerts"]:
                    if alert["severity"] != "info":
                        expect(page.locator(f".alert.warning[data-kind={alert['kind']}]")).to_contain_text(
                            alert["message"]
                        )
                        seen.append(alert["kind"])
    assert seen == ["drift", "overload"]
    expect(page.locator(".turns li")).to_have_count(len(events) - 2)
    expect(page.get_by_role("status").first).to_have_text("Ended")
    expect(page.locator(".js-plotly-plot").first).to_be_visible()
    page.get_by_role("link", name="Meetings").click()
    expect(page.get_by_role("link", name="Mobile app launch planning").first).to_be_visible()


def test_corrections_drafts_and_renames_show_and_markup_stays_text(server, meeting_id, open_page):
    events = [{**event, "speaker": MARKUP} for event in talk("first", "second", "third", MARKUP)]
    server.send(meeting_id, [{"type": "meeting", "title": MARKUP, "agenda": [MARKUP]}, *events[1:]])
    page = open_page(server.page_url(meeting=meeting_id))
    said = page.locator(".turns li p")
    expect(said).to_have_text(["second", "third", MARKUP])
    server.send(meeting_id, [events[0], {**events[1], "text": "2nd", "revision": 1}, {"type": "delete", "id": "2"}])
    server.send(meeting_id, {"text": "still talk", "final": False})
    expect(said).to_have_text(["first", "2nd", MARKUP])
    expect(page.locator(".provisional")).to_have_text("still talk")
    expect(page.locator("main img, main b")).to_have_count(0)

    page.locator("button.speaker").first.click()
    page.get_by_label("New name").fill("Ana")
    page.keyboard.press("Enter")
    expect(page.locator("button.speaker")).to_have_text(["Ana"] * 3)


def test_correcting_merging_deleting_and_erasing(server, meeting_id, open_page):
    events = zip(talk("one", "too", "three", "four"), ("Ana", "Anna", "Bo", "Cy"), strict=True)
    server.send(meeting_id, [event | {"speaker": speaker} for event, speaker in events])
    page = open_page(server.page_url(meeting=meeting_id))
    turns, box = page.locator(".turns li"), page.get_by_role("dialog")
    turns.nth(1).get_by_role("button", name="Edit").click()
    box.get_by_label("What was said").fill("two")
    check_page(page)
    box.get_by_role("button", name="Save").click()
    turns.get_by_role("button", name="Anna").click()
    box.get_by_label("New name").fill("Ana")
    box.get_by_role("button", name="Rename").click()
    turns.nth(3).get_by_role("button", name="Edit").click()
    box.get_by_role("button", name="Delete…").click()
    box.get_by_role("button", name="Delete", exact=True).click()
    expect(turns.locator("p")).to_have_text(["one", "two", "three"])
    turns.get_by_role("button", name="Ana", exact=True).nth(1).click()
    box.get_by_role("button", name="Delete all their words").click()
    box.get_by_role("button", name="Delete", exact=True).click()
    expect(turns.locator("p")).to_have_text(["three"])


def test_editing_the_details_keeps_an_items_notes(server, meeting_id, open_page):
    agenda = ["Budget (5 min)\ntravel\nlaptops", "Hiring"]
    server.send(meeting_id, {"type": "meeting", "kind": "meeting", "agenda": agenda})
    page = open_page(server.page_url(meeting=meeting_id))
    expect(page.get_by_role("region", name="Sources")).to_be_visible()
    page.get_by_role("button", name="Details").click()
    written = page.get_by_role("dialog").get_by_role("textbox", name="Agenda")
    written.fill(f"{written.input_value()}\n3. Offsite")
    page.get_by_label("Title").fill("Planning")
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", level=1)).to_have_text("Planning")
    assert server.result(meeting_id)["meeting"]["agenda"] == [*agenda, "Offsite"]


def test_a_long_transcript_is_searched_scrolled_and_reached_from_the_timeline(server, meeting_id, open_page):
    server.send(meeting_id, talk(*(f"line {n}" for n in range(7)), "a (rare) word", *["yes"] * 592))
    page = open_page(server.page_url(meeting=meeting_id))
    turn = lambda id: page.locator(f".turns li[data-id='{id}']")  # noqa: E731
    expect(turn(599)).to_be_in_viewport()
    assert page.locator(".turns li").count() < 200

    page.get_by_label("Search the transcript").fill("(RARE")
    expect(page.locator(".turns mark")).to_have_text(["(rare"])
    page.get_by_role("button", name="Show in context").click()
    expect(turn(6)).to_be_in_viewport()
    server.send(meeting_id, talk("newest", first=600))
    expect(page.get_by_text("601 utterances", exact=False).first).to_be_visible()
    expect(turn(7)).to_be_in_viewport()
    page.locator(".scroller").evaluate("(scroller) => scroller.scrollTo(0, scroller.scrollHeight)")
    expect(turn(119)).to_be_in_viewport()
    expect(turn(130)).to_be_attached()

    page.get_by_role("slider").click()
    assert abs(int(page.locator(".turns .shown").get_attribute("data-id")) - 300) < 5
    page.get_by_role("button", name="Latest").click()
    expect(turn(600)).to_be_in_viewport()
    for event in talk(*["quickly"] * 40, first=601):
        server.send(meeting_id, event | {"speaker": "Ana" if int(event["id"]) % 3 else None})
    expect(turn(640)).to_be_in_viewport()


def test_an_alert_is_announced_and_every_viewer_sees_the_answer(server, meeting_id, open_page):
    info, welcome, forbidden = call(WELCOME, FORBIDDEN, title="Call")
    server.send(meeting_id, [info, welcome])
    host, guest = (open_page(server.page_url(t, meeting=meeting_id)) for t in (None, server.link(meeting_id, "view")))
    expect(guest.locator(".tile").first).to_be_visible()
    guest.evaluate(NOTE_NOTIFICATIONS)  # headless Chromium shows none
    guest.get_by_role("button", name="Preferences").click()
    guest.get_by_label("Desktop notifications").check()
    guest.keyboard.press("Escape")
    server.send(meeting_id, forbidden)
    expect(guest.locator("#announcements")).to_contain_text("Forbidden phrase in Call")
    assert guest.evaluate("notified") == ["Forbidden phrase in Call"]
    expect(guest.get_by_role("button", name="Snooze")).to_have_count(0)

    host.get_by_role("button", name="Snooze").press("Enter")
    expect(guest.get_by_text("alerts are snoozed")).to_be_visible()
    expect(host.get_by_role("region", name="Alerts")).to_be_focused()
    host.get_by_role("button", name="End the snooze").click()
    expect(guest.get_by_text("alerts are snoozed")).to_have_count(0)
    for page in (host, guest):
        page.get_by_text("Earlier and quiet alerts").click()
    host.get_by_role("button", name="Mark wrong").first.click()
    expect(guest.get_by_text("marked wrong")).to_be_visible()


def test_the_page_resumes_when_its_socket_has_died_in_silence(server, meeting_id, open_page):
    """As after sleep: the socket looks open, and nothing comes."""
    sockets, asleep = [], []

    def relay(socket):
        sockets.append(socket)
        socket.connect_to_server().on_message(lambda message: socket in asleep or socket.send(message))

    server.send(meeting_id, talk("before"))
    page = open_page(f"{server.url}/healthz")
    page.route_web_socket("**/ws/**", relay)
    page.goto(server.page_url(meeting=meeting_id))
    expect(page.get_by_role("status").first).to_have_text("● Live")
    asleep += sockets
    server.send(meeting_id, talk("during", first=1))
    expect(page.locator(".turns li p")).to_have_text(["before", "during"])
    assert [socket.url[-7:] for socket in sockets] == ["after=0", "after=1"]


def test_the_page_resumes_after_a_restart(tmp_path, open_page):
    with Server(tmp_path, "--set", "model=none") as server:
        server.send("m", talk("before"))
        page = open_page(server.page_url(meeting="m"))
        expect(page.locator(".turns li p")).to_have_text(["before"])
        page.wait_for_load_state("networkidle")
        server.stop(kill=True)
        expect(page.locator("#connection").get_by_text("Connection lost")).to_be_visible()
        server.start().send("m", talk("after", first=1))
        expect(page.locator(".turns li p")).to_have_text(["before", "after"])
        expect(page.locator("#connection")).to_contain_text("Connected")


def test_signing_in_and_sharing_a_link_to_watch(server, meeting_id, open_page):
    server.send(meeting_id, talk("hello"))
    page = open_page(f"{server.url}/#meeting={meeting_id}")
    page.get_by_label("Token").fill(server.token)
    page.keyboard.press("Enter")
    page.get_by_role("button", name="Share", exact=True).click()
    page.get_by_role("dialog").get_by_role("button", name="Create link").click()
    guest = open_page(page.get_by_role("dialog").get_by_label("Link", exact=True).input_value())
    expect(guest.locator(".turns li p")).to_have_text(["hello"])
    expect(guest.get_by_role("button", name="End meeting")).to_have_count(0)
    page.get_by_role("button", name="Revoke").click()
    expect(guest.get_by_text("This link has been revoked.")).to_be_visible()


def test_the_api_docs_work_offline(server, open_page):
    expect(open_page(f"{server.url}/docs").get_by_text("Send Events")).to_be_visible()
