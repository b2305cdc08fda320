from pathlib import Path

from playwright.sync_api import expect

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
