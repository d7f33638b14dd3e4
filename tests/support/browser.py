"""Working the workspace in Chromium."""

from playwright.sync_api import expect


def write(page, source):
    page.locator(".cm-content").click()
    page.keyboard.press("Control+a")
    page.keyboard.insert_text(source)


def expect_code(page, source):
    expect(page.locator(".cm-line")).to_have_text(source.split("\n"))


def heading(page):
    return page.locator("#results h2")
