from playwright.sync_api import expect

from monitor.testing import sample_talk

INKS = """canvas => {
    const { data } = canvas.getContext("2d").getImageData(20, 20, 600, 600);
    return new Set(new Uint32Array(data.buffer).filter((pixel) => pixel >>> 24 === 255)).size >= 4;
}"""


def test_the_panel_compares_rivals_and_the_plot_shows_a_cell(server, meeting_id, open_page):
    talk = sample_talk(60)
    talk[0]["text"] = talk[59]["text"] = "The <i>budget</i> forecast"
    server.send(meeting_id, talk)
    page = open_page(server.page_url(meeting=meeting_id))
    panel = page.get_by_role("region", name="On the same page")
    panel.get_by_role("heading").click()
    expect(panel).to_contain_text("Building on each other's ideas")
    panel.get_by_text("Compare the attention").click()
    panel.get_by_label("Rival options").fill("budget, vendor B")
    panel.get_by_role("button", name="Compare").click()
    expect(panel).to_contain_text("100% of attention")
    expect(panel).to_contain_text("vendor B (0 mentions)")

    panel.get_by_role("link", name="Map of shared ideas").click()
    plot, cell = page.get_by_role("application"), page.get_by_role("region", name="Chosen cell")
    page.wait_for_function(INKS, arg=plot.element_handle())
    side = plot.bounding_box()["height"]
    plot.click(position={"x": side * 0.02, "y": side * 0.995})
    expect(cell).to_contain_text("Similarity 1.00")
    expect(cell.get_by_text("The <i>budget</i> forecast")).to_have_count(2)
    expect(cell).to_contain_text("Shared concepts")
    page.get_by_role("button", name="Zoom in").click()
    plot.press("ArrowUp")
    expect(cell).to_contain_text(talk[58]["text"])

    page.get_by_label("But not to").fill("puppy")
    page.get_by_role("button", name="Redraw").click()
    expect(page.get_by_text("The filter keeps 2 utterances")).to_be_visible()
