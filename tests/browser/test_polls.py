from playwright.sync_api import expect

from tests.polls import closed_polls

PHONE = {"width": 390, "height": 750}


def cast(phone, round_name, option, confidence):
    expect(phone.get_by_text(round_name)).to_be_visible()
    phone.get_by_label(option).check()
    phone.get_by_label("How sure are you?").fill(str(confidence))
    phone.get_by_role("button", name="Send my vote").click()
    expect(phone.get_by_text(f"Your vote is in: {option}, {confidence}% sure")).to_be_visible()


def test_a_poll_with_three_voters(server, meeting_id, open_page):
    server.send(meeting_id, {"type": "meeting", "title": "Suppliers"})
    panel = open_page(server.page_url(meeting=meeting_id)).get_by_role("region", name="Decisions")
    panel.get_by_text("Invite voters").click()
    panel.get_by_label("Voters").fill("Ana, Ben, Cy")
    panel.get_by_role("button", name="Create links").click()
    links = [panel.get_by_label(f"Link for {name}").input_value() for name in ("Ana", "Ben", "Cy")]
    ana, ben, cy = (open_page(link, viewport=PHONE) for link in links)

    panel.get_by_text("Ask a question").click()
    panel.get_by_label("Question").fill("Which <b>vendor</b>?")
    panel.get_by_label("First option").fill("Acme")
    panel.get_by_label("Second option").fill("Zenith")
    panel.get_by_role("button", name="Open the first vote").click()
    expect(cy.get_by_role("heading", name="Which <b>vendor</b>?")).to_be_visible()
    cy.get_by_label("Zenith").check()
    cast(ana, "Before the discussion", "Acme", 55)
    cast(ben, "Before the discussion", "Acme", 60)
    expect(cy.get_by_label("Zenith")).to_be_checked()
    cast(cy, "Before the discussion", "Zenith", 95)
    expect(panel.get_by_text("3 votes: Ana, Ben, Cy")).to_be_visible()
    expect(panel.get_by_role("table")).to_have_count(0)

    panel.get_by_role("button", name="Close the first vote").click()
    expect(panel.get_by_role("cell")).to_have_text(["Before", "Zenith, 91%", "Acme, 2 to 1"])
    panel.get_by_role("button", name="Open the second vote").click()
    for phone, option, confidence in ((ana, "Zenith", 70), (ben, "Acme", 55), (cy, "Zenith", 90)):
        cast(phone, "After the discussion", option, confidence)
    expect(panel.get_by_role("table")).to_have_count(0)
    panel.get_by_role("button", name="Close the poll").click()
    for view in (panel, ana):
        expect(view.get_by_role("cell", name="Zenith, 2 to 1")).to_be_visible()
        expect(view.get_by_text("1 of 3 voters changed sides.")).to_be_visible()


def test_influence_is_drawn_from_polls_and_from_a_file(server, meeting_id, open_page):
    server.send(meeting_id, [*closed_polls("a", 6, 1, condition="room"), *closed_polls("b", 6, 2, condition="video")])
    page = open_page(server.page_url(meeting=meeting_id))
    page.get_by_role("link", name="Who moves whom, from 12 questions").click()
    room = page.get_by_role("region", name="room")
    expect(room.locator(".clear title")).to_have_text(["Ana moves Ben: 0.50 (0.50 to 0.50)"])
    expect(room.get_by_role("img", name="Ternary plot").locator("circle")).to_have_count(3)
    expect(page.get_by_role("region", name="Between conditions")).to_contain_text("room to video")
    with page.expect_download() as saved:
        page.get_by_role("button", name="Download the answers").click()

    upload = open_page(server.page_url(page="influence"))
    upload.get_by_label("Open a table of answers").set_input_files(saved.value.path())
    expect(upload.get_by_role("img", name="Influence graph")).to_have_count(2)
