import pytest
from playwright.sync_api import expect

from core import jobs
from core.models import AuditEvent, Job
from patterns.models import Proposal
from terminology.models import Term
from tests.browser.workbench.editor_page import expect_saved, field, row, write
from tests.integration.workbench.ward import (
    ASPIRIN,
    FEVER,
    OPERATION,
    PAIN,
    PE,
    SUMMARY,
    edit,
    release,
    segment,
    targets,
)
from translation.drafts.models import Draft


def open_panel(page, index, key):
    field(page, index).focus()
    page.keyboard.press(key)
    panel = row(page, index).locator(".panel")
    expect(panel).to_be_visible()
    return panel


def test_from_paste_to_patients_copy_by_keyboard(
    open_page, clinician, engine, settings, assert_accessible
):
    settings.MEDSUM_JOBS_INLINE = False
    engine.answers["Fever for 3 days."] = "發燒5天。"
    page = open_page(clinician, "/summaries/new/")
    press = page.keyboard.press
    page.get_by_role("button", name="Draft the Chinese").press("Enter")
    expect(page.locator(".new-summary [role=alert]")).to_contain_text("empty")
    assert_accessible(page)
    page.get_by_label("English discharge summary").fill(SUMMARY)
    page.get_by_label("The family wants the full").check()
    page.get_by_label("Patient's name").fill("王小明")
    press("Enter")
    expect(page.get_by_text("Waiting for a worker")).to_be_visible()
    assert_accessible(page)
    jobs.run(Job.objects.get().pk)

    expect(page.locator("#editor-progress")).to_contain_text("1 error")
    page.wait_for_load_state()
    press("Control+Enter")
    expect(page.locator("#dialog")).to_contain_text("Not ready for release")
    press("Escape")
    page.locator("#next-stop").press("Enter")
    expect(field(page, ASPIRIN)).to_be_focused()
    press("Enter")
    expect(field(page, FEVER)).to_be_focused()
    field(page, FEVER).fill("發燒4天。")
    press("Enter")
    expect(row(page, FEVER).locator(".line-notes")).to_contain_text("3")
    expect_saved(page)
    expect(field(page, FEVER)).to_be_focused()
    page.keyboard.press("Control+a")
    page.keyboard.type("發燒3天。")
    press("Enter")
    expect(field(page, PE)).to_be_focused()
    press("Enter")
    expect(page.locator("#primary-action")).to_be_focused()
    press("Enter")
    expect(page.locator("#dialog")).to_contain_text("Release this translation?")
    assert_accessible(page)
    expect(page.locator(".release-preview")).to_contain_text("Aspirin")
    expect(page.locator("#dialog")).not_to_contain_text("Not yet marked")
    press("Control+Enter")
    press("r")
    expect(page.get_by_role("link", name="Patient's copy")).to_be_focused()
    press("Enter")
    expect(page.locator(".paper")).to_contain_text("Aspirin")
    expect(page.locator(".paper")).not_to_contain_text("草稿")
    assert_accessible(page)
    assert segment(Draft.objects.get(), FEVER).revisions.last().editing_ms > 0


@pytest.mark.parametrize(("language", "width"), [("en", 1280), ("zh-hant", 768)])
def test_worklist_and_editor_are_accessible_and_fit(
    open_page, draft, clinician, assert_accessible, language, width
):
    edit(draft, PAIN, "有胸痛。", clinician)
    page = open_page(clinician, "/summaries/", language, width)
    assert_accessible(page)
    page.get_by_role("link", name="王小明").click()
    page.wait_for_load_state()
    open_panel(page, PAIN, "Alt+s" if language == "en" else "Alt+c")
    assert_accessible(page)
    assert page.evaluate("() => document.documentElement.scrollWidth") <= width


def test_search_and_hand_over(open_page, submit, clinician, colleague):
    draft, _other = submit(), submit(patient_name="李四", chart_number="B9")
    page = open_page(clinician, "/summaries/")
    page.get_by_role("searchbox").fill("王小明")
    expect(page.locator("tbody tr")).to_have_count(1)
    assert page.url.endswith("/summaries/")
    page.get_by_role("checkbox").check()
    page.get_by_label("Hand the ticked").select_option(label="colleague")
    page.get_by_role("button", name="Hand over").click()
    expect(page.get_by_text("1 summary handed over.")).to_be_visible()
    assert list(colleague.drafts.all()) == [draft]


def test_pointing_at_a_slot_on_either_side_lights_its_partner(page):
    line = row(page, OPERATION)
    line.locator(".line-source [data-class=SURGERY]").hover()
    expect(page.locator(".is-lit")).to_have_text(["appendectomy", "闌尾切除術"])
    expect(page.locator("#tip")).to_contain_text("Unreviewed")
    line.locator(".mirror [data-class=DATE]").hover(force=True)
    expect(page.locator(".is-lit")).to_have_text(["2024/3/5", "2024年3月5日"])
    expect(page.locator("#tip")).to_contain_text("Read by a rule")


@pytest.mark.parametrize("reading", ["肺栓塞", "肋膜積液"])
def test_choosing_a_reading_changes_or_confirms_the_chinese(page, draft, reading):
    row(page, PE).get_by_role("button", name=reading).click()
    expect(row(page, PE)).to_have_attribute("data-state", "clean")
    assert targets(draft)[PE] == f"疑似{reading}。"


def test_take_an_alternative_see_the_change_and_restore_the_draft(page, draft):
    panel = open_panel(page, FEVER, "Alt+s")
    expect(panel.locator("li").last).to_contain_text("1 error")
    page.keyboard.press("Enter")
    expect(field(page, FEVER)).to_have_value("已發燒3天。")
    panel = open_panel(page, FEVER, "Alt+c")
    expect(panel.locator("ins")).to_have_text("已")
    panel.get_by_role("button", name="Restore").click()
    expect_saved(page)
    history = segment(draft, FEVER).revisions.values_list("cause", "target")
    assert list(history)[1:] == [("alternative", "已發燒3天。"), ("restore", "發燒3天。")]


def test_split_and_join_keep_the_other_corrections_on_the_page(page, draft, engine):
    engine.answers |= {"He had surgery.": "他開了刀。", "It went well.": "過程順利。"}
    field(page, PAIN).fill("並無胸痛。")
    open_panel(page, OPERATION, "Alt+m").locator("textarea").fill("He had surgery.\nIt went well.")
    page.keyboard.press("Control+Enter")
    expect(page.locator(".line")).to_have_count(6)
    expect(field(page, 2)).to_have_value("過程順利。")
    expect(field(page, 3)).to_have_value("並無胸痛。")
    open_panel(page, 2, "Alt+m").get_by_role("button", name="Join").click()
    expect(field(page, 2)).to_have_value("過程順利。並無胸痛。")
    expect(page.locator(".line-number")).to_have_text(list("12345"))
    write(page, 2, "過程順利，並無胸痛。")
    assert targets(draft)[1:3] == ["他開了刀。", "過程順利，並無胸痛。"]


def test_override_and_withhold_with_reasons(page, draft, assert_accessible):
    write(page, PAIN, "有胸痛。")
    open_panel(page, PAIN, "Alt+o")
    page.keyboard.press("2")
    expect(row(page, PAIN)).to_contain_text("Overridden by clinician: The English is wrong")
    expect(field(page, PAIN)).to_be_focused()
    write(page, PAIN, "有胸痛5天。")
    assert segment(draft, PAIN).error_count > 1
    expect(open_panel(page, PAIN, "Alt+o").get_by_label("Another reason")).to_have_value("")
    page.get_by_label("Another reason").press_sequentially("Asked her at 1 pm\n")
    expect(row(page, PAIN)).to_contain_text("Overridden by clinician: Asked her at 1 pm")
    open_panel(page, PE, "Alt+w")
    page.keyboard.press("1")
    expect(row(page, PE)).to_have_attribute("data-state", "withheld")
    expect(page.locator("#editor-progress")).to_contain_text("No flags")
    open_panel(page, PE, "Alt+w")
    assert_accessible(page)
    page.keyboard.press("Enter")
    expect(row(page, PE)).to_have_attribute("data-state", "warning")


def test_propose_a_term_from_a_selection_and_a_pattern_from_a_sentence(page):
    row(page, OPERATION).locator(".line-source [data-class=SURGERY]").dblclick()
    page.get_by_role("button", name="Propose").click()
    expect(page.locator("#term-english")).to_have_value("appendectomy")
    page.locator("#term-chinese").fill("盲腸手術")
    page.keyboard.press("Enter")
    expect(page.locator(".panel")).to_have_count(0)
    assert Term.objects.get(chinese="盲腸手術").standing == "submitted"

    open_panel(page, FEVER, "Alt+p").get_by_role("button", name="Send for review").click()
    expect(page.locator(".panel")).to_have_count(0)
    assert Proposal.objects.get().key.startswith("DIAGNOSIS for NUMBER")


def test_a_released_text_is_locked_and_a_change_withdraws_it(
    open_editor, open_page, draft, clinician
):
    release(draft, clinician)
    copy = open_page(clinician, f"/summaries/{draft.pk}/copy/")
    with copy.expect_response("**/printing/"):
        copy.get_by_role("button", name="Print").click()
    page = open_editor(draft)
    expect(field(page, FEVER)).not_to_be_editable()
    page.get_by_role("button", name="Make a change").click()
    write(page, FEVER, "已發燒3天。")
    expect(page.locator("#editor-banner")).to_contain_text("withdrawn")
    copy.get_by_role("button", name="Print").click()
    expect(copy.locator(".paper")).to_contain_text("草稿")
    assert AuditEvent.objects.filter(action="summary.print").count() == 1


def test_the_worklist_follows_a_draft_and_the_editor_need_not_wait_for_one(
    open_page, submit, clinician, settings
):
    settings.MEDSUM_JOBS_INLINE = False
    draft = submit()
    page = open_page(clinician, "/summaries/")
    page.get_by_role("checkbox").check()
    jobs.run(draft.job_id)
    expect(page.locator("tbody")).to_contain_text("To review")
    expect(page.get_by_role("checkbox")).to_be_checked()

    page.goto(f"/summaries/{draft.pk}/")
    page.get_by_text("More").click()
    page.get_by_role("button", name="Draft again").click()
    expect(row(page, FEVER)).to_have_attribute("data-state", "drafting")
    page.get_by_role("button", name="Release…").click()
    page.get_by_role("button", name="Stop waiting").click()
    expect(row(page, FEVER)).to_have_attribute("data-state", "clean")
