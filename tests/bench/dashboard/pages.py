"""What is measured inside a page. Times are taken there, after the frame has been drawn."""

PAINTED = """
window.painted = (selector) => new Promise((resolve, reject) => {
  const giveUpAt = performance.now() + 300_000;
  const look = () => document.querySelector(selector)
    ? setTimeout(() => resolve(performance.now()))
    : performance.now() < giveUpAt ? requestAnimationFrame(look) : reject(new Error(`No ${selector} came.`));
  requestAnimationFrame(look);
});
window.longestTask = 0;
new PerformanceObserver((list) => {
  for (const { duration } of list.getEntries()) longestTask = Math.max(longestTask, duration);
}).observe({ type: "longtask" });
"""


def open_page(browser, url):
    """As a first visit, with nothing cached."""
    page = browser.new_page(viewport={"width": 1400, "height": 900})
    page.set_default_timeout(300_000)
    page.add_init_script(PAINTED)
    page.goto(url, wait_until="commit")
    return page


def seconds_until(page, selector):
    """Counted from the start of the navigation."""
    return page.evaluate("(selector) => painted(selector)", selector) / 1000


def unfold_panels(page):
    page.locator(".panel > details").evaluate_all("all => all.forEach((one) => { one.open = true; })")
