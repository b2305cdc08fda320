"""What every page must pass."""

from pathlib import Path

AXE = Path(__file__).parents[2] / "node_modules" / "axe-core" / "axe.min.js"
PHONE = {"width": 360, "height": 740}
SERIOUS_FINDINGS = """async () => {
  const { violations } = await axe.run({ iframes: false, resultTypes: ["violations"] });
  return violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .map(({ id, nodes }) => `${id}: ${nodes[0].html.slice(0, 200)} ${nodes[0].failureSummary}`);
}"""


def check_page(page):
    """No serious axe-core finding, no element made from users' markup, and nothing wider than the screen."""
    if not page.evaluate("'axe' in window"):
        assert AXE.exists(), "Run npm ci first."
        page.evaluate(AXE.read_text(encoding="utf-8"))
    assert page.evaluate(SERIOUS_FINDINGS) == []
    assert page.locator("img[src=x], b:text-is('bold')").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth - innerWidth") <= 0


def export(page, name):
    """The text of a file from the meeting page's Export dialog."""
    page.get_by_role("button", name="Export").click()
    with page.expect_download() as saved:
        page.get_by_role("dialog").get_by_role("button", name=name).click()
    page.keyboard.press("Escape")
    return Path(saved.value.path()).read_text(encoding="utf-8")
