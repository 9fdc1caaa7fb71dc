from django.urls import reverse
from playwright.sync_api import expect

from tests import summary_files as files


def test_an_admin_imports_finds_reads_and_removes_summaries(admin, open_page, assert_accessible):
    page = open_page(admin, reverse("summaries:corpus"))
    expect(page.get_by_text("Nothing has been imported yet.")).to_be_visible()
    archive = files.archive(
        {"a.xml": files.cda(), "b.html": "<p>Fever.<img alt=ECG>", "c.pdf": "%PDF-1.7"}
    )
    upload = {"name": "ward.zip", "mimeType": "application/zip", "buffer": archive}
    page.get_by_label("File", exact=True).set_input_files(upload)
    page.get_by_label("Skip and list").check()
    page.get_by_role("button", name="Import", exact=True).click()
    expect(page.get_by_text("2 added, 0 already stored, 1 skipped.")).to_be_visible()
    expect(page.get_by_text("A picture was not read")).to_be_visible()
    assert_accessible(page)

    page.get_by_role("link", name="Find a summary").click()
    page.get_by_role("searchbox").fill("王小明")
    page.keyboard.press("Enter")
    expect(page.locator("tbody tr")).to_have_count(1)
    assert "?" not in page.url
    assert_accessible(page)
    page.locator("tbody th a").click()
    expect(page.get_by_role("listitem").filter(has_text="Fever subsided.")).to_be_visible()
    assert_accessible(page)

    page.get_by_role("link", name="Corpus").click()
    page.get_by_role("button", name="Remove").click()
    page.get_by_role("dialog").get_by_role("button", name="Remove").click()
    expect(page.locator(".stats dd").first).to_have_text("0")
