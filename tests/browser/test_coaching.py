from pathlib import Path

from playwright.sync_api import expect

from tests.browser.checks import check_page
from tests.calls import MARKUP, SCRIPT, WELCOME, new_workspace
from tests.support import DEMO, read_events

INFO, *SAID, END = read_events(DEMO / "coaching-call.jsonl")


def test_the_supervisor_follows_ticks_and_writes_to_the_coach(server, meeting_id, open_page):
    server.send(meeting_id, [INFO, *SAID])
    supervisor = open_page(server.page_url(meeting=meeting_id))
    coach, viewer = (open_page(server.page_url(server.link(meeting_id, role))) for role in ("coach", "view"))
    checklist = supervisor.get_by_role("region", name="Script", exact=True)
    expect(checklist).to_contain_text("4 of 5 steps")
    expect(checklist).to_contain_text("Your directions were so clear")
    expect(checklist).to_contain_text("Skipped")

    supervisor.get_by_label("Note to the coach").fill("<b>Rehearse</b> first")
    supervisor.get_by_role("button", name="Send note").click()
    expect(coach.get_by_role("region", name="Private notes")).to_contain_text("<b>Rehearse</b> first")
    checklist.get_by_label("Practise it").click()
    expect(viewer.get_by_role("region", name="Script", exact=True)).to_contain_text("Ticked by the supervisor")
    expect(viewer.locator("body")).not_to_contain_text("Rehearse</b>")


def test_a_script_is_uploaded_and_its_deliverer_chosen(server, meeting_id, open_page):
    server.send(meeting_id, [{"type": "meeting", "kind": "coaching"}, *SAID[:3]])
    panel = open_page(server.page_url(meeting=meeting_id)).get_by_role("region", name="Script", exact=True)
    script = b"Speaker: Coach\n# Ask\nHow do you think the lesson went?\n# Close\nGoodbye."
    panel.get_by_label("Script file").set_input_files({"name": "s.md", "mimeType": "text/plain", "buffer": script})
    expect(panel).to_contain_text("no speaker has that name")
    panel.get_by_role("button", name="Maya").click()
    expect(panel).to_contain_text("1 of 2 steps")


def test_the_cohort_page_shows_and_saves_the_report(server, meeting_id, open_page):
    for coach, said in (("Ann", SAID), ("Bob", SAID[10:20])):
        server.send(f"{meeting_id}-{coach}", [INFO | {"coach": coach}, *said, END])
    page = open_page(server.page_url(page="cohort"))
    scripts = server.http.get("/api/cohort/scripts").json()
    page.get_by_role("combobox").first.select_option(
        next(s["script"] for s in scripts if s["title"] == INFO["script"]["title"])
    )
    expect(page.frame_locator("iframe").get_by_role("row", name="Ann (1)")).to_contain_text("100%")
    with page.expect_download() as saved:
        page.get_by_role("button", name="Download CSV").click()
    assert f"{meeting_id}-Bob" in Path(saved.value.path()).read_text(encoding="utf-8")


def test_a_bots_meeting_becomes_a_coaching_call_with_a_script_and_a_coach(server, meeting_id, open_page):
    token = new_workspace(server, meeting_id)
    server.http.put("/api/scripts", json={"name": "Check-in", "text": SCRIPT}, headers=server.headers(token))
    server.send("bot-7", {"speaker": "Maya", "text": WELCOME}, token)
    page = open_page(server.page_url(token, meeting="bot-7"))
    page.get_by_role("button", name="Details").click()
    details = page.get_by_role("dialog")
    details.get_by_label("Kind").select_option("Coaching call")
    details.get_by_role("combobox", name="Script").select_option("Check-in")
    details.get_by_label("Coach (optional)").fill(MARKUP)
    check_page(page)
    details.get_by_role("button", name="Save").click()
    expect(page.get_by_role("region", name="Script", exact=True)).to_contain_text("1 of 2 steps")
    expect(page.get_by_role("heading", level=1)).to_have_text(MARKUP)

    page.get_by_role("link", name="Meetings").click()
    row = page.get_by_role("region", name="Live").get_by_role("link")
    expect(row.locator("strong")).to_have_text(MARKUP)
    server.send("bot-7", {"type": "meeting", "title": "Week 3"}, token)
    expect(row).to_contain_text(f"Week 3Coaching call · {MARKUP}")

    row.click()
    page.get_by_role("button", name="Details").click()
    details.get_by_label("Kind").select_option("Meeting")
    details.get_by_role("button", name="Save").click()
    expect(page.locator(".facts")).to_contain_text("Meeting ·")


def test_a_script_from_a_file_is_named_by_its_title_until_someone_names_it(server, open_page):
    page = open_page(server.page_url(page="scripts"))
    name, trial = page.get_by_label("Name"), page.get_by_role("region", name="Try it")

    def read(file, text):
        page.get_by_label("Read from a file").set_input_files({"name": file, "mimeType": "", "buffer": text.encode()})

    read("s.md", f"# Weekly check-in\n{SCRIPT}")
    expect(name).to_have_value("Weekly check-in")
    read("Untitled v1.2.md", SCRIPT)
    expect(name).to_have_value("Untitled v1.2")
    name.fill("Mine")
    read("s.yaml", "title: Another\nsteps: [Hello there]")
    expect(trial).to_contain_text("0 of 1 step ticked")
    expect(name).to_have_value("Mine")
