import pytest
from playwright.sync_api import expect

from patterns.mining import services
from patterns.mining.models import Run
from tests.integration.mining.corpus import add_corpus


@pytest.fixture(autouse=True)
def _corpus(admin, settings, monkeypatch):
    settings.MEDSUM_JOBS_INLINE = False
    add_corpus(admin)
    monkeypatch.setattr("core.jobs._send", lambda job: False)  # The test is the worker.


def start_run(page):
    page.get_by_role("link", name="New run").click()
    page.get_by_label("Parser").select_option("none")
    page.get_by_label("Minimum count").fill("2")
    page.get_by_label("Minimum count").press("Enter")
    expect(page.get_by_text("Waiting for a worker")).to_be_visible()


def test_an_admin_mines_and_browses(open_page, admin, assert_accessible):
    page = open_page(admin, "/mining/new/")
    assert_accessible(page)
    page.goto("/mining/")
    start_run(page)
    assert_accessible(page)

    services.work_until_over(run=Run.objects.get())
    expect(page.get_by_role("heading", name="Clusters of class patterns")).to_be_visible()
    page.get_by_label("Order of the queues").select_option("new_text")
    page.get_by_role("button", name="Use this order").click()
    expect(page.get_by_text("The queues now follow this order")).to_be_visible()
    assert_accessible(page)

    page.get_by_role("link", name="Class patterns").click()
    page.get_by_role("searchbox").fill("performed")
    page.get_by_role("button", name="5-gram").click()
    expect(page.get_by_text("Patterns: 2")).to_be_visible()
    assert "performed" not in page.url
    assert_accessible(page)

    page.get_by_role("link", name="SURGERY was performed on DATE").click()
    expect(page.locator("mark")).to_have_count(10)
    expect(page.get_by_role("link", name="TEST was performed on DATE")).to_be_visible()
    expect(page.get_by_role("link", name="on DATE", exact=True)).to_be_visible()
    assert_accessible(page)


def test_an_admin_cancels_a_run(open_page, admin):
    page = open_page(admin, "/mining/")
    start_run(page)
    page.get_by_role("button", name="Cancel this run").click()
    page.get_by_role("button", name="Stop mining").click()
    expect(page.get_by_text("Stopped here")).to_be_visible()
    assert Run.objects.get().status == Run.Status.CANCELLED
