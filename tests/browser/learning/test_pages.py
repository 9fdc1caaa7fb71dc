from playwright.sync_api import expect

from tests.integration.learning.clinic import draft_of, release
from translation.catalogue.models import ModelVersion
from translation.catalogue.versions import make_live


def test_an_admin_reviews_the_memory_the_charts_and_the_models(
    drafting_model, clinician, admin, open_page, assert_accessible
):
    release(
        clinician,
        {"He was discharged on 1/3.": "他已於1月3日<b>辦理</b>出院。", "He had fever.": None},
    )
    make_live(
        version=ModelVersion.objects.create(archive=drafting_model.archive, origin="tune"),
        user=None,
    )

    page = open_page(admin, "/learning/memory/")
    page.get_by_role("searchbox").fill("discharged")
    page.keyboard.press("Enter")
    expect(page.locator("tbody tr")).to_have_count(1)
    expect(page.locator("tbody")).to_contain_text("<b>辦理</b>")
    assert "discharged" not in page.url
    assert_accessible(page)
    page.get_by_role("button", name="Withdraw").press("Enter")
    expect(page.get_by_role("status")).to_contain_text("withdrawn")
    assert draft_of("She was discharged on 2/4.").engine == "builtin"

    page.get_by_role("link", name="Draft quality").click()
    expect(page.locator("figure")).to_have_count(7)
    assert_accessible(page)

    page.get_by_role("link", name="Models").click()
    assert_accessible(page)
    page.get_by_role("button", name="Switch to this").press("Enter")
    expect(page.get_by_role("row", name=drafting_model.name)).to_contain_text("Live")
