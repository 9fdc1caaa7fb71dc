from django.urls import reverse
from playwright.sync_api import expect

from tests.support import PASSWORD


def test_a_new_person_signs_in_by_keyboard_and_the_log_shows_it(
    admin, open_page, assert_accessible
):
    page = open_page(admin, reverse("people"))
    page.get_by_role("link", name="Add a person").click()
    page.get_by_label("Username").fill("lin")
    page.get_by_label("Name", exact=True).fill("林美玲")
    page.get_by_label("Resident").check()
    page.get_by_label("Temporary password").fill(PASSWORD)
    page.keyboard.press("Enter")
    expect(page.get_by_role("status")).to_have_text("林美玲 has been added.")
    assert_accessible(page)

    hers = open_page(None, reverse("people"), language="zh-hant")
    assert_accessible(hers)
    hers.get_by_label("帳號").fill("lin")
    hers.keyboard.press("Tab")
    hers.keyboard.type(PASSWORD)
    hers.keyboard.press("Enter")
    expect(hers.get_by_role("heading", name="變更您的密碼")).to_be_visible()

    page.get_by_role("link", name="林美玲").click()
    assert_accessible(page)
    page.get_by_role("main").get_by_role("link", name="Audit log").click()
    expect(page.locator("tbody tr")).to_contain_text(["Signed in"])
    assert_accessible(page)
