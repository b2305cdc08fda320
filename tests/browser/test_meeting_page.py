import json

from playwright.sync_api import expect

from tests.monitor.toys import talk
from tests.support import DEMO, Server, read_events

MARKUP = "<img src=x onerror=alert(1)><b>bold</b>"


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
    expect(page.get_by_text("Mobile app launch planning").first).to_be_visible()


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


def test_the_page_resumes_after_a_restart(tmp_path, open_page):
    with Server(tmp_path, "--set", "model=none") as server:
        server.send("m", talk("before"))
        page = open_page(server.page_url(meeting="m"))
        expect(page.locator(".turns li p")).to_have_text(["before"])
        page.wait_for_load_state("networkidle")
        server.stop(kill=True)
        expect(page.get_by_text("Connection lost")).to_be_visible()
        server.start().send("m", talk("after", first=1))
        expect(page.locator(".turns li p")).to_have_text(["before", "after"])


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
