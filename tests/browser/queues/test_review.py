from playwright.sync_api import expect

from annotate.queues.models import Decision
from patterns import services
from patterns.extension import extend_patterns
from patterns.models import BilingualPattern
from tests.queue_support import answer, finish_run

DRAFTS = {"six courses": "六個課程", "for help": "求助", "of the": "的", "at home": "在家"}


def patterns():
    return set(BilingualPattern.objects.values_list("chinese", "standing"))


def test_staff_correct_tag_accept_and_undo_by_keyboard(
    open_page, visiting_staff, assert_accessible
):
    finish_run(*DRAFTS, drafts=DRAFTS)
    page = open_page(visiting_staff, "/queues/lexical/")
    first, keyboard = page.get_by_label("six courses"), page.keyboard
    badges = page.locator("[data-closed]:visible .badge")
    expect(first).to_be_focused()

    first.dispatch_event("keydown", {"key": "ArrowDown", "isComposing": True})
    first.dispatch_event("keydown", {"key": "Enter", "keyCode": 229})
    expect(first).to_be_focused()
    first.fill("六個療程")
    for key in ("Alt+1", "Enter", "Enter"):
        keyboard.press(key)
    expect(badges).to_have_text(["Corrected", "Accepted"])
    keyboard.press("Alt+I")
    expect(badges).to_have_count(3)
    assert_accessible(page)
    keyboard.press("Alt+Z")
    expect(page.get_by_label("of the")).to_be_focused()
    page.get_by_label("of the").fill("")
    keyboard.press("Enter")
    expect(page.get_by_text("The Chinese is empty.")).to_be_visible()
    page.get_by_label("of the").fill("ㄉㄜ")
    keyboard.press("Enter")
    expect(page.get_by_text("It has Zhuyin")).to_be_visible()
    keyboard.press("Alt+Z")
    expect(page.get_by_text("It has Zhuyin")).to_have_count(0)
    keyboard.press("Alt+S")
    page.get_by_role("button", name="Save all the rest").click()

    expect(badges).to_have_text(["Corrected", "Accepted", "Skipped", "Accepted"])
    assert Decision.objects.get(chinese="六個療程").errors == ["word_sense"]
    assert patterns() == {(chinese, "submitted") for chinese in ("六個療程", "求助", "在家")}


def test_an_admin_approves_mends_and_marks_wrong(open_page, resident, admin, assert_accessible):
    submitted = {
        "on DATE": "在DATE",
        "for DRUG": "DRUG",
        "to BODY": "去BODY",
        "at PLACE": "於PLACE",
    }
    finish_run(*submitted)
    for key, chinese in submitted.items():
        answer(resident, key, chinese)
    page = open_page(admin, "/queues/inspection/")
    opinion = page.locator(".opinion").first

    for key, shown in (("a", "在時間"), ("w", "藥物"), ("m", "去部位")):
        expect(opinion).to_contain_text(shown)
        expect(opinion).to_be_focused()
        page.keyboard.press(key)
    expect(page.get_by_role("textbox")).to_be_focused()
    assert_accessible(page)
    for key in ("Backspace", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("[data-refusal]")).to_contain_text("lacks 部位")
    page.keyboard.press("Backspace")
    page.keyboard.insert_text("至")
    for key in ("Alt+1", "Enter"):
        page.keyboard.press(key)
    expect(page.locator(".judged")).to_have_count(3)
    page.get_by_role("button", name="Approve the rest of this page").click()

    expect(page.get_by_text("Patterns approved: 1.")).to_be_visible()
    assert patterns() == {(chinese, "approved") for chinese in ("在DATE", "至BODY", "於PLACE")}


def test_a_cluster_is_confirmed_at_a_glance(open_page, resident, admin, assert_accessible):
    finish_run("TEST was done", "SURGERY was done", "DIAGNOSIS was done")
    services.approve_translations(translations={"TEST was done": "進行TEST"}, user=admin)
    extend_patterns(user=admin)
    page = open_page(resident, "/queues/clusters/")
    assert_accessible(page)

    page.get_by_label("診斷 was done").uncheck()
    page.get_by_role("button", name="Confirm the ticked ones").click()

    expect(page.get_by_text("Nothing is waiting")).to_be_visible()
    assert patterns() == {
        ("進行TEST", "approved"),
        ("進行SURGERY", "approved"),
        ("進行DIAGNOSIS", "rejected"),
    }


def test_a_pattern_is_found_mended_and_withdrawn(open_page, admin, assert_accessible):
    services.approve_translations(translations={"on DATE": "在DATE", "at home": "在家"}, user=admin)
    page = open_page(admin, "/queues/patterns/?q=時間")
    assert_accessible(page)
    page.locator(".pattern-link").click()

    expect(page.get_by_role("textbox")).to_have_text("在時間")
    page.get_by_role("textbox").click()
    page.keyboard.insert_text("當天")
    page.keyboard.press("Enter")
    expect(page.get_by_text("Approved. The next draft")).to_be_visible()
    page.get_by_role("button", name="Withdraw").click()

    expect(page.locator("tbody .badge")).to_have_text(["Rejected", "Approved", "Approved"])
    assert ("在DATE當天", "rejected") in patterns()


def test_a_field_focused_before_its_script_arrives_gets_the_caret_after_its_text(open_page, admin):
    services.approve_translations(translations={"on DATE": "在DATE"}, user=admin)
    page = open_page(admin, "/queues/patterns/")
    held = []
    page.route("**/queues/pattern.js", lambda route: held.append(route))
    page.goto(page.locator(".pattern-link").get_attribute("href"), wait_until="commit")
    field = page.locator(".token-input")

    field.focus()
    expect(field).to_be_empty()
    while not held:
        page.wait_for_timeout(50)
    held[0].continue_()
    expect(field).to_have_text("在時間")
    page.keyboard.insert_text("當天")

    expect(field).to_have_text("在時間當天")


def test_a_touch_screen_lists_no_keys(open_page, visiting_staff):
    finish_run(*DRAFTS, drafts=DRAFTS)
    page = open_page(visiting_staff, "/queues/lexical/", width=375)
    session = page.context.new_cdp_session(page)
    session.send("Emulation.setTouchEmulationEnabled", {"enabled": True})
    expect(page.locator(".shortcuts > :visible")).to_have_count(0)
