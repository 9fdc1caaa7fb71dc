"""A whole summary, from its first row to the family sheet."""

from playwright.sync_api import expect

from core import jobs
from core.models import Job
from summaries.models import Summary
from tests.browser.workbench.editor_page import expect_saved, field, row, write
from tests.integration.workbench.test_later_drafts import first_draft, model  # noqa: F401
from tests.integration.workbench.ward import (
    FEVER,
    OPERATION,
    PE,
    WHOLE,
    release,
    row_with,
    targets,
)
from translation.drafts import selectors
from translation.learning.models import SharedSentence


def test_a_sheet_is_read_corrected_and_released_by_keyboard(
    submit, engine, open_editor, assert_accessible
):
    engine.answers["Schizophrenia"] = "思覺失調症"
    draft = submit(WHOLE.replace("1. Acute", "1. Schizophrenia\n2. Acute"), full=False)
    page = open_editor(draft)
    press = page.keyboard.press
    expect(row(page, "chest pain")).to_be_hidden()
    expect(page.locator(".stops-left")).to_have_text("7")
    for words in ("Penicillin", "Cephalexin", "Famotidine"):
        press("Enter")
        expect(field(page, words)).to_be_focused()
    press("Alt+r")
    page.get_by_label("Chinese name").first.wait_for(state="attached")
    assert_accessible(page)
    page.get_by_label("早上").first.check()
    page.get_by_label("晚上").first.check()
    press("Enter")
    expect(row(page, "Famotidine").locator(".mirror")).to_contain_text("早上及晚上")
    press("Enter")
    expect(field(page, "wound")).to_be_focused()
    field(page, "wound").fill("請讓傷口維持乾爽。")
    while not page.locator("#primary-action:focus").count():
        press("Enter")
        expect_saved(page)
    press("Enter")
    expect(page.locator("#dialog")).to_contain_text("Psychiatric history")
    assert_accessible(page)
    press("w")
    expect(page.locator(".release-preview")).to_contain_text("急性闌尾炎")
    expect(page.locator(".release-preview")).not_to_contain_text("思覺失調")
    press("s")
    press("r")
    expect(page.locator("#editor-banner")).to_contain_text("Only the family sheet")
    assert SharedSentence.objects.get().sentence.source == "Keep the wound dry."


def test_asking_for_the_full_translation_unfolds_the_rest_with_its_tables(whole, open_editor):
    page = open_editor(whole)
    page.keyboard.press("Alt+t")
    cells = row(page, "CRP").locator(".line-cells .cells > span")
    expect(cells.first).to_be_visible()
    expect(cells).to_have_count(4)
    expect(cells.nth(2)).to_have_text("")
    expect(row(page, "Bed rest").get_by_role("img", name="Not ticked")).to_be_visible()


def test_a_correction_is_offered_to_the_other_sentences(submit, engine, open_editor):
    engine.answers["Chest pain was noted."] = "出現胸痛。"
    draft = submit("There was no chest pain.\n\nChest pain was noted.")
    page = open_editor(draft)
    field(page, 0).fill("沒有胸口疼痛。")
    page.keyboard.press("Alt+ArrowDown")
    expect(page.locator("#offers")).to_contain_text("1 other sentence")
    page.keyboard.press("Alt+a")
    expect(field(page, 1)).to_have_value("出現胸口疼痛。")
    expect(page.locator("#offers")).to_be_empty()


def test_a_models_draft_that_lands_in_view_must_be_read_again(request, settings, open_editor):
    settings.MEDSUM_JOBS_INLINE = False
    page = open_editor(request.getfixturevalue("first_draft"))
    field(page, FEVER).press("Enter")
    expect(row(page, FEVER).locator(".was-read")).to_be_visible()
    while job := Job.objects.filter(status=Job.Status.QUEUED).first():
        jobs.run(job.pk)
    expect(row(page, OPERATION)).to_have_attribute("data-stop", "replaced")
    expect(field(page, FEVER)).to_have_value("發燒3天。")
    expect(page.locator("#improving")).to_have_count(0)


def test_a_meaning_button_asks_before_it_withdraws_a_release(draft, clinician, open_editor):
    release(draft, clinician)
    page = open_editor(draft)
    for answer, status in [("Keep the release", "released"), ("Withdraw it", "withdrawn")]:
        row(page, PE).locator(".reading[aria-pressed=true]").click()
        page.locator("#unlocking").get_by_role("button", name=answer).click()
        expect_saved(page)
        expect(page.locator("#editor")).to_have_attribute("data-status", status)


def test_a_stale_pages_save_asks_before_it_withdraws_a_release(page, draft, colleague):
    release(draft, colleague)
    field(page, FEVER).fill("已發燒3天。")
    expect(row(page, FEVER).locator(".line-conflict")).to_contain_text("colleague released")
    assert selectors.current_release(draft)
    page.get_by_role("button", name="Withdraw it and save mine").click()
    expect(page.locator("#editor")).to_have_attribute("data-status", "withdrawn")
    assert targets(draft)[FEVER] == "已發燒3天。"


def test_english_typed_in_mend_is_not_dropped_unasked(page):
    field(page, FEVER).press("Alt+m")
    page.locator(".panel textarea").press_sequentially("x")
    field(page, PE).press("Alt+c")
    expect(page.locator("#notice")).to_contain_text("Save or close")
    expect(page.locator(".panel textarea")).to_be_focused()
    assert not page.evaluate("dispatchEvent(new Event('beforeunload', {cancelable: true}))")
    page.keyboard.press("Escape")
    assert page.evaluate("dispatchEvent(new Event('beforeunload', {cancelable: true}))")


def test_an_admin_reads_without_a_script_error(whole, admin, open_editor):
    page = open_editor(whole, admin)
    page.keyboard.press("Enter")
    page.keyboard.press("Enter")
    page.keyboard.press("Alt+c")
    expect(row(page, "Cephalexin").locator(".panel")).to_be_visible()
    assert row_with(whole, "Penicillin").confirmed_by is None


def test_the_editor_and_its_panels_fit_a_phone(whole, open_editor):
    page = open_editor(whole, language="zh-hant", width=375)
    page.locator("#rest summary").click()
    write(page, "wound", "請保持傷口乾燥5天。")
    for words, key in [("wound", "Alt+o"), ("Famotidine", "Alt+r")]:
        field(page, words).press(key)
        expect(row(page, words).locator(".panel")).to_be_visible()
        edges = page.locator(".line *:visible, .editor-bar *:visible").evaluate_all(
            "all => all.map(each => each.getBoundingClientRect().right)"
        )
        assert max(edges) <= 375


def test_the_workbench_leads_to_discarding_and_erasing(open_editor, submit, clinician, admin):
    for user, link, button in [(clinician, "Discard", "Discard it"), (admin, "Erase…", "Erase")]:
        page = open_editor(submit("There was no chest pain."), user)
        page.get_by_text("More", exact=True).click()
        page.get_by_role("link", name=link).click()
        page.get_by_label("Entered for the wrong patient").check()
        page.get_by_role("button", name=button, exact=True).click()
        expect(page.locator(".notice.success")).to_be_visible()
        assert not Summary.objects.exists()
