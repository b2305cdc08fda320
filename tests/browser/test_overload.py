import networkx as nx
from playwright.sync_api import expect

from tests.monitor.analyzers.overload.talk import briefing, chatter, spoken

MARKUP = "<b>Ana</b>"


def test_the_page_shows_risk_shares_and_graphs(server, meeting_id, open_page):
    server.send(meeting_id, spoken(chatter(200) + [(MARKUP, line) for line in briefing()]))
    page = open_page(server.page_url(meeting=meeting_id))

    overload = page.get_by_role("region", name="Overload", exact=True)
    expect(overload).to_contain_text("One voice and")
    expect(overload.locator(".scatterlayer path")).to_have_count(1)
    expect(page.get_by_role("region", name="Talk share")).to_contain_text(MARKUP)
    page.get_by_role("heading", name="Turn-taking and language").click()
    expect(page.get_by_role("img", name="Turn-taking graph")).to_contain_text(MARKUP)
    expect(page.get_by_role("img", name="Language graph")).to_contain_text("topic")

    with page.expect_download() as download:
        page.get_by_role("button", name="whole meeting's graph").first.click()
    assert MARKUP in dict(nx.read_graphml(download.value.path()).nodes(data="label")).values()


def test_participants_rate_an_ended_meeting_from_a_link(server, meeting_id, open_page):
    server.send(meeting_id, spoken(chatter(5)))
    early = open_page(server.page_url(meeting=meeting_id, page="rate", token=server.link(meeting_id, "vote")))
    expect(early.get_by_role("status").first).to_contain_text("when the meeting has ended")
    server.send(meeting_id, {"type": "end"})
    host = open_page(server.page_url(meeting=meeting_id))
    host.get_by_role("button", name="Ask for ratings").click()
    link = host.get_by_label("Rating link").input_value()

    for page, answer in ((early, "7"), (open_page(link), "6"), (open_page(link), "2")):
        page.get_by_role("group", name="too much").get_by_label(answer).check()
        page.get_by_role("group", name="being used").get_by_label("3").check()
        page.get_by_role("button", name="Send").click()
        expect(page.get_by_text("Thank you")).to_be_visible()
    early.reload()
    expect(early.get_by_text("Thank you")).to_be_visible()
    expect(host.get_by_role("region", name="ratings")).to_contain_text("5.0 of 7")
