from django.contrib.sessions.models import Session
from django.urls import reverse
from django.utils import timezone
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


def test_an_idle_page_is_covered_and_keeps_what_was_typed(clinician, open_page, settings):
    page = open_page(clinician, reverse("login"))
    page.clock.install()
    page.goto(reverse("workbench:new"))
    typed = page.locator("textarea")
    typed.fill("Mr. Quillfeather had fever.")

    Session.objects.update(expire_date=timezone.now())
    page.clock.fast_forward(1000 * settings.SESSION_COOKIE_AGE)
    expect(page.get_by_role("heading", name="This page is covered")).to_be_visible()
    page.keyboard.press("Escape")
    page.keyboard.press("Escape")
    expect(typed).to_be_hidden()
    page.keyboard.type("wrong\n")
    expect(page.get_by_role("alert")).to_have_text("The username or password is wrong.")
    page.keyboard.type(f"{PASSWORD}\n")

    expect(typed).to_be_focused()
    expect(typed).to_have_value("Mr. Quillfeather had fever.")
