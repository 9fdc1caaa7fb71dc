from playwright.sync_api import expect


def row(page, index):
    return page.locator(".line").nth(index)


def field(page, index):
    return row(page, index).locator(".line-target textarea")


def put_caret(page, index, offset):
    field(page, index).focus()
    field(page, index).evaluate("(field, at) => field.setSelectionRange(at, at)", offset)


def expect_saved(page):
    expect(page.locator("#save-state")).to_have_attribute("data-state", "saved")


def write(page, index, text):
    field(page, index).fill(text)
    page.keyboard.press("Control+s")
    expect_saved(page)
