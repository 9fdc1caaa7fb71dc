"""Faults that users met in other translation editors."""

import pytest
from django.contrib.sessions.models import Session
from playwright.sync_api import expect

from tests.browser.workbench.editor_page import expect_saved, field, put_caret, row, write
from tests.integration.workbench.ward import FEVER, OPERATION, PAIN, PE, segment, targets
from tests.support import PASSWORD


def edits(draft, index):
    return [it.target for it in segment(draft, index).revisions.exclude(author=None)]


def test_no_shortcut_fires_while_an_input_method_is_composing(page, draft):
    if page.context.browser.browser_type.name != "chromium":
        pytest.skip("Only Chromium's protocol can drive an input method.")
    field(page, FEVER).focus()
    page.keyboard.press("Alt+c")
    expect(page.locator(".panel")).to_be_visible()
    put_caret(page, FEVER, 0)
    chromium = page.context.new_cdp_session(page)
    chromium.send(
        "Input.imeSetComposition", {"text": "顯示", "selectionStart": 2, "selectionEnd": 2}
    )
    keys = [{"key": "Enter"}, {"key": "Enter", "modifiers": 2}, {"key": "Escape"}, {"key": "1"}]
    for key in [*keys, {"key": "ArrowDown", "modifiers": 1}]:
        chromium.send("Input.dispatchKeyEvent", {"type": "rawKeyDown", **key})
    page.wait_for_timeout(900)
    expect(field(page, FEVER)).to_be_focused()
    expect(page.locator(".panel")).to_be_visible()
    expect(page.locator("#dialog")).to_be_hidden()
    assert edits(draft, FEVER) == []

    chromium.send("Input.insertText", {"text": "顯示"})
    expect_saved(page)
    assert edits(draft, FEVER) == ["顯示發燒3天。"]
    chromium.send("Input.dispatchKeyEvent", {"type": "rawKeyDown", "key": "Enter"})
    expect(field(page, PE)).to_be_focused()


def test_the_enter_that_safari_sends_after_composing_is_no_shortcut(page):
    fever = field(page, FEVER)
    fever.focus()
    fever.dispatch_event("compositionstart")
    fever.dispatch_event("compositionend")
    fever.dispatch_event("keydown", {"key": "Enter", "keyCode": 229, "isComposing": False})
    expect(fever).to_be_focused()
    fever.dispatch_event("keydown", {"key": "Enter", "keyCode": 13})
    expect(field(page, PE)).to_be_focused()


def test_a_clicked_slot_lands_at_the_caret_and_typing_goes_on_after_it(page):
    write(page, OPERATION, "在接受")
    put_caret(page, OPERATION, 1)
    date = row(page, OPERATION).locator(".line-source [data-class=DATE]")
    date.click()
    page.keyboard.type("當天")
    expect(field(page, OPERATION)).to_have_value("在2024年3月5日當天接受")
    date.click()
    expect(field(page, OPERATION)).to_have_value("在2024年3月5日當天接受")


def test_awkward_characters_are_unchanged_in_editor_and_copy(submit, open_editor):
    awkward = "Hb <7 & plt >50, &lt; Crohn's [x] a|b </textarea><b>x</b>"
    draft = submit(awkward, patient_name="<i>王</i>")
    page = open_editor(draft)
    expect(page.locator(".line-source")).to_have_text(awkward)
    expect(field(page, 0)).to_have_value(awkward)
    write(page, 0, f"{awkward}。")
    assert targets(draft) == [f"{awkward}。"]
    expect(page.locator(".mirror")).to_have_text(f"{awkward}。")
    page.goto(f"/summaries/{draft.pk}/copy/?bilingual")
    expect(page.locator(".paper")).to_contain_text(f"{awkward}。")
    expect(page.locator(".paper")).to_contain_text("<i>王</i>")


def test_simplified_characters_are_flagged_and_full_width_digits_are_not(
    submit, engine, open_editor
):
    engine.answers |= {
        "He came to the hospital.": "他來到医院。",
        "Hb: 10.3.": "血紅素：１０．３。",
    }
    page = open_editor(submit("He came to the hospital.\n\nHb: 10.3."))
    expect(row(page, 0).locator(".mirror [data-severity]")).to_contain_text("医")
    expect(row(page, 1)).to_have_attribute("data-state", "clean")


def test_terms_that_touch_other_text_are_highlighted(submit, open_editor):
    page = open_editor(submit("1.Hypertension\n\nWe checked PT、PTT and he 接受CT檢查."))
    assert {"Hypertension", "PT", "PTT", "CT"} <= set(
        page.locator(".line-source [data-slot]").all_text_contents()
    )


def test_highlights_stay_in_place_after_a_rare_character_and_a_line_break(page):
    write(page, PAIN, "𠀋\r\n沒有胸痛。")
    mark = row(page, PAIN).locator(".mirror [data-class=DIAGNOSIS]")
    expect(mark).to_have_text("胸痛")
    page.context.set_offline(True)
    put_caret(page, PAIN, 0)
    page.keyboard.insert_text("𠀌")
    assert mark.evaluate("mark => mark.previousSibling.textContent") == "𠀌𠀋\n沒有"


def test_a_sentence_saved_from_two_tabs_loses_neither_text(
    page, draft, open_editor, colleague, assert_accessible
):
    other = open_editor(draft, colleague)
    write(other, FEVER, "已發燒3天。")
    field(page, FEVER).fill("發燒已經3天。")
    expect(row(page, FEVER).locator(".line-conflict")).to_contain_text("已發燒3天。")
    expect(page.locator("#save-state")).to_have_text("Not saved", use_inner_text=True)
    expect(field(page, FEVER)).to_have_value("發燒已經3天。")
    assert (targets(draft)[FEVER], edits(draft, FEVER)) == (
        "已發燒3天。",
        ["已發燒3天。", "發燒已經3天。"],
    )
    page.get_by_role("button", name="Release…").click()
    expect(page.locator("#notice")).to_contain_text("Choose between")
    assert_accessible(page)

    page.get_by_role("button", name="Keep mine").click()
    expect_saved(page)
    assert targets(draft)[FEVER] == "發燒已經3天。"
    field(other, FEVER).fill("發燒共3天。")
    other.get_by_role("button", name="Use theirs").click()
    expect(field(other, FEVER)).to_have_value("發燒已經3天。")


def test_saving_twice_on_a_slow_link_makes_one_revision(page, draft):
    held = []
    page.route("**/save/", lambda route: held.append(route), times=1)
    field(page, FEVER).fill("已發燒3天。")
    with page.expect_request("**/save/"):
        page.keyboard.press("Control+s")
    page.keyboard.press("Control+s")
    page.wait_for_timeout(100)
    while not held:
        page.wait_for_timeout(50)
    held[0].continue_()
    expect_saved(page)
    assert edits(draft, FEVER) == ["已發燒3天。"]


def test_a_save_whose_answer_is_lost_is_neither_doubled_nor_a_conflict(page, draft):
    page.route("**/save/", lambda route: (route.fetch(), route.abort()), times=1)
    field(page, FEVER).fill("已發燒3天。")
    expect(page.locator("#offline")).to_be_visible()
    field(page, FEVER).fill("已經發燒3天。")
    expect_saved(page)
    assert edits(draft, FEVER) == ["已發燒3天。", "已經發燒3天。"]
    expect(page.locator(".line-conflict .notice")).to_have_count(0)


def test_typed_text_survives_a_dropped_connection_outside_browser_storage(page, draft):
    page.context.set_offline(True)
    field(page, FEVER).fill("已發燒3天。")
    field(page, PAIN).fill("並無胸痛。")
    expect(page.locator("#save-state")).to_have_attribute("data-state", "failed")
    assert page.evaluate("() => JSON.stringify([localStorage, sessionStorage])").count("燒") == 0
    with page.expect_event("dialog") as leaving:
        page.close(run_before_unload=True)
    leaving.value.dismiss()
    page.context.set_offline(False)
    expect_saved(page)
    assert (edits(draft, FEVER), edits(draft, PAIN)) == (["已發燒3天。"], ["並無胸痛。"])


def test_typed_text_survives_signing_in_again(page, draft):
    Session.objects.all().delete()
    field(page, FEVER).fill("已發燒3天。")
    with page.context.expect_page() as opened:
        page.locator("#signed-out").get_by_role("link").click()
    opened.value.fill("[name=username]", "clinician")
    opened.value.fill("[name=password]", PASSWORD)
    opened.value.keyboard.press("Enter")
    expect_saved(page)
    expect(page.locator("#signed-out")).to_be_hidden()
    assert edits(draft, FEVER) == ["已發燒3天。"]
