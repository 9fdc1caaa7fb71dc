from django.urls import reverse
from playwright.sync_api import expect

from summaries.models import Summary
from summaries.services import add_summary
from tests.sample_site import MARKER, fill_site


def test_an_admin_erases_a_patient_and_is_asked_again(open_page, assert_accessible):
    admin = fill_site()["admin"]
    relative = add_summary(text=f"Son of Mrs. {MARKER}. Fever.", patient_name="Other", user=None)
    page = open_page(admin, reverse("erasure:start"))
    page.keyboard.type("1234567\n")
    expect(page.get_by_role("checkbox", name=f"Summary C{relative.pk}")).not_to_be_checked()
    page.get_by_label("The patient asked for it").check()
    assert_accessible(page)
    page.get_by_role("button", name="Erase", exact=True).click()

    expect(page.get_by_role("alert").first).to_contain_text("seven years")
    assert Summary.objects.filter(patient_name=MARKER).exists()
    page.get_by_role("checkbox").check()
    page.get_by_role("button", name="Erase for good").click()

    expect(page.get_by_role("status")).to_have_text("Summaries erased: 1.")
    page.get_by_role("main").get_by_role("link", name="Summary").click()
    expect(page.locator("tbody tr").first).to_contain_text("Erased a summary")
    names = set(Summary.objects.values_list("patient_name", flat=True))
    assert (MARKER in names, "Other" in names) == (False, True)
