import pytest
from django.contrib.sessions.models import Session
from playwright.sync_api import expect

from annotate.queues.models import Decision, QueueItem
from terminology.models import ClassReport
from tests.queue_support import finish_run
from tests.support import PASSWORD

FIRST, SECOND = "received SURGERY on DATE", "DIAGNOSIS with DIAGNOSIS"
TEXT = (
    "𠀋 Mr. Kramer (Hb <7 & plt >50)\r\nreceived Port-A implantation on 2009/10/9.\n"
    "He had fever with cough."
)


@pytest.fixture
def page(open_page, resident):
    finish_run(FIRST, SECOND, text=TEXT, drafts={FIRST: "於DATE接受SURGERY"})
    return opened(open_page(resident, "/queues/class/"))


def opened(page):
    expect(field(page)).to_be_focused()
    return page


def field(page):
    return page.get_by_role("textbox", name="Chinese translation")


def token(page, label):
    return page.locator(f"button.token[data-label='{label}']")


def compose(page, text):
    """Start composing, as an input method does. The returned function confirms the text."""
    session = page.context.new_cdp_session(page)
    caret = {"selectionStart": len(text), "selectionEnd": len(text)}
    session.send("Input.imeSetComposition", {"text": text, **caret})
    return lambda confirmed=text: session.send("Input.insertText", {"text": confirmed})


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def stored():
    return list(Decision.objects.filter(undone_at=None).values_list("outcome", "chinese"))


def expect_second(page):
    expect(token(page, "診斷2")).to_be_visible()


def test_typing_around_tokens_with_a_preview_then_saving(page, assert_accessible):
    compose(page, "在接受")()
    press(page, "ArrowLeft", "ArrowLeft")
    token(page, "時間").click()
    compose(page, "ㄉㄤ")("當天")
    press(page, "End", "Alt+1")

    expect(field(page)).to_have_text("在時間當天接受手術")
    # The instance is real but for its date, which could identify the patient.
    expect(page.locator("[data-preview]")).to_have_text("在2020年3月14日當天接受人工血管置放術")
    assert_accessible(page)
    press(page, "Enter")

    expect_second(page)
    expect(field(page)).to_be_focused()
    expect(page.locator(".siblings")).to_contain_text("在時間當天接受手術")
    decision = Decision.objects.get()
    assert (decision.chinese, decision.used_draft) == ("在DATE當天接受SURGERY", False)
    assert decision.seconds > 0


def test_a_token_is_one_character(page):
    press(page, "Alt+1", "Alt+2", "ArrowLeft")
    compose(page, "ㄩ")("於")
    press(page, "Home")
    compose(page, "ㄘ")("曾")
    expect(field(page)).to_have_text("曾手術於時間")

    press(page, "Delete", "End", "Backspace")
    expect(field(page)).to_have_text("曾於")
    press(page, "Control+Z", "Control+Z")
    expect(field(page)).to_have_text("曾手術於時間")

    press(page, "End", "Shift+ArrowLeft", "Control+X", "Home", "Control+V")
    expect(field(page).locator(".token")).to_have_text(["時間", "手術"])
    expect(field(page)).to_have_text("時間曾手術於")


def test_keys_meant_for_an_input_method_fire_nothing(page):
    press(page, "Alt+0")
    confirm = compose(page, "顯示")
    for key in ("Enter", "Escape", "1", "ArrowLeft"):
        for held in ({}, {"ctrlKey": True}, {"altKey": True}):
            field(page).dispatch_event("keydown", {"key": key, "isComposing": True, **held})
    confirm()
    field(page).dispatch_event("keydown", {"key": "Enter", "keyCode": 229})  # Safari's order.
    compose(page, "ㄌ")("了")

    expect(field(page)).to_have_text("於時間接受手術顯示了")
    press(page, "Enter")
    expect_second(page)
    assert stored() == [("translated", "於DATE接受SURGERY顯示了")]
    assert Decision.objects.get().used_draft


def test_clicking_a_token_while_composing_keeps_the_text(page):
    compose(page, "在")
    token(page, "時間").click()
    compose(page, "接受")()

    expect(field(page)).to_have_text("在時間接受")


def test_refusals_give_the_reason_and_markup_stays_text(page):
    refusal = page.locator("[data-refusal]")
    page.keyboard.insert_text("<b>&lt;[x] a|b's")
    press(page, "Alt+1", "Enter")
    expect(refusal).to_have_text("The Chinese lacks 時間 (DATE).")
    press(page, "Alt+2", "Alt+2", "Enter")
    expect(refusal).to_have_text("時間 (DATE) is used twice.")
    press(page, "Backspace")
    page.keyboard.insert_text("DRUG")
    press(page, "Enter")
    expect(refusal).to_have_text("藥物 (DRUG) is not in the English.")

    press(page, *["Backspace"] * 4, "Enter")
    expect_second(page)
    press(page, "Alt+Z")

    expect(field(page)).to_have_text("<b>&lt;[x] a|b's手術時間")
    assert stored() == []


def test_samples_reports_ignoring_and_skipping_by_keyboard(page, assert_accessible):
    press(page, "Alt+V")
    sample = page.locator("#samples li")
    expect(sample).to_contain_text("𠀋 Mr. [name] (Hb <7 & plt >50)")
    expect(sample.locator("mark")).to_have_text("received Port-A implantation on [date]")
    assert_accessible(page)
    press(page, "Escape")
    expect(field(page)).to_be_focused()

    press(page, "Alt+W")
    expect(page.get_by_role("radio")).to_be_focused()
    press(page, "Space", "Enter")
    expect_second(page)
    assert ClassReport.objects.get().english == "Port-A implantation"

    press(page, "Alt+S")
    page.get_by_role("button", name="Bring back what I skipped").click()
    press(opened(page), "Alt+I")
    expect(page.get_by_text("Every pattern has an answer")).to_be_visible()
    assert sorted(stored()) == [("ignored", ""), ("wrong_class", "")]


def test_a_double_click_on_a_slow_link_saves_once(page):
    held = []
    page.route("**/queues/class/*/", lambda route: held.append(route))
    press(page, "Alt+0")

    page.get_by_role("button", name="Save").dblclick()
    page.get_by_role("button", name="Save").click()
    while not held:
        page.wait_for_timeout(50)
    [request] = held
    request.continue_()

    expect_second(page)
    assert len(stored()) == 1


def test_a_second_tab_sees_both_texts_and_neither_is_lost(page):
    other = page.context.new_page()
    other.goto("/queues/class/")
    press(opened(other), "Alt+0", "Enter")
    expect_second(other)

    press(page, "Alt+2", "Alt+1", "Enter")

    expect(page.locator("[data-conflict]")).to_contain_text("於時間接受手術")
    expect(field(page)).to_have_text("時間手術")
    page.get_by_role("button", name="Replace it with this one").click()
    expect_second(page)
    assert (stored(), Decision.objects.count()) == ([("translated", "DATE SURGERY")], 2)


def test_the_text_survives_a_lost_connection_and_an_expired_sign_in(page, resident):
    press(page, "Alt+0")
    page.context.set_offline(True)
    press(page, "Enter")
    expect(page.locator("#toast")).to_contain_text("cannot be reached")
    page.context.set_offline(False)
    Session.objects.all().delete()
    press(page, "Enter")

    with page.context.expect_page() as opening:
        page.get_by_role("link", name="Sign in in a new tab").click()
    sign_in = opening.value
    sign_in.locator("[name=username]").fill(resident.username)
    sign_in.locator("[name=password]").fill(PASSWORD)
    sign_in.locator("[name=password]").press("Enter")
    sign_in.wait_for_url("**/queues/class/")
    page.get_by_role("button", name="Save").click()

    expect_second(page)
    assert stored() == [("translated", "於DATE接受SURGERY")]


def test_the_tutorial_can_be_finished_and_stores_nothing(page, assert_accessible):
    page.get_by_role("link", name="One-minute tutorial").click()
    expect(page.locator(".steps [aria-current]")).to_contain_text("Type 在")
    page.keyboard.insert_text("在")
    press(page, "Alt+2", "Enter")
    expect(page.locator("[data-refusal]")).to_contain_text("Use each token once")
    press(page, "Alt+1", "Enter")

    expect(page.locator(".steps .done")).to_have_count(4)
    assert_accessible(page)
    assert stored() == []


def test_one_key_says_already_right_and_undo_keeps_what_was_typed(open_page, resident):
    finish_run(FIRST, SECOND, text=TEXT)
    QueueItem.objects.filter(key=FIRST).update(engine_draft="於DATE接受SURGERY")
    page = opened(open_page(resident, "/queues/class/", width=375))
    expect(page.locator(".draft")).to_contain_text("於時間接受手術")
    expect(page.locator(".draft")).to_contain_text("接受人工血管置放術")
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
    page.keyboard.insert_text("先打")
    press(page, "Alt+R")
    expect_second(page)
    assert stored() == [("right", "於DATE接受SURGERY")]

    page.keyboard.insert_text("合併")
    press(page, "Alt+Z")
    expect(field(page)).to_have_text("先打")
    press(page, "Alt+S")
    expect(field(page)).to_have_text("合併")


def test_a_translation_that_cannot_be_approved_is_pointed_out_at_once(page):
    page.keyboard.insert_text("进行")
    press(page, "Alt+1", "Alt+2", "Enter")
    expect(page.locator(".work .notice")).to_contain_text("Simplified characters: 进")
    press(page, "Alt+Z")
    expect(field(page)).to_have_text("进行手術時間")
    expect(page.locator(".work .notice")).to_have_count(0)
