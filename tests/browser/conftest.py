import pytest
from playwright.sync_api import expect

from tests.chromium import chromium

expect.set_options(timeout=60_000)


# Playwright holds this thread's event loop while it is open, so it must be gone before any asyncio test runs.
@pytest.fixture(scope="module")
def browser(request):
    with chromium(*getattr(request.module, "CHROMIUM_FLAGS", ())) as running:
        yield running


@pytest.fixture
def open_page(browser):
    """Opens an address as a new person. The test fails on a script error, or on a request to another origin."""
    contexts, faults = [], []

    def open_page(url, **context_options):
        origin = "/".join(url.split("/")[:3])
        contexts.append(browser.new_context(**{"viewport": {"width": 1400, "height": 900}, **context_options}))
        page = contexts[-1].new_page()
        page.set_default_timeout(60_000)

        def note_console(message):
            # Tests provoke refusals and lost connections, which the browser itself reports.
            expected = message.text.startswith(("Failed to load resource", "WebSocket connection"))
            if message.type == "error" and not expected:
                faults.append(message.text)

        def note_request(request):
            if not request.url.startswith((origin, "data:", "blob:")):
                faults.append(f"request to {request.url}")

        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("console", note_console)
        page.on("request", note_request)
        page.goto(url)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []
