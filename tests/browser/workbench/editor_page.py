from playwright.sync_api import expect

from translation.drafts.models import Segment


def row(page, index):
    """By its place in the summary, or by words of its English."""
    if isinstance(index, str):
        return page.locator(".line", has=page.locator(".line-source", has_text=index))
    rows = Segment.objects.filter(draft=page.url.split("/")[4], joined_to=None)
    return page.locator(f"#line-{rows[index].pk}")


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
