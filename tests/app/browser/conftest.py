import pytest
from playwright.sync_api import expect, sync_playwright

expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def chromium(chromium_path):
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium_path)


@pytest.fixture
def page(chromium):
    """Fails the test on any console error, and on any request that leaves loopback."""
    faults = []
    with chromium.new_context(viewport={"width": 1366, "height": 768}) as context:
        page = context.new_page()
        page.may_lose_the_server = False

        def on_console(message):
            if message.type == "error" and not (page.may_lose_the_server and "net::ERR_" in message.text):
                faults.append(message.text)

        context.on("console", on_console)
        context.on("weberror", lambda event: faults.append(event.error))
        context.on(
            "request", lambda sent: sent.url.startswith("http://127.0.0.1:") or faults.append(sent.url)
        )
        yield page
    assert faults == []
