from playwright.sync_api import expect

from tests.unit.engines.support import chat_server

TEST_SET = "en\tzh\nShe denied fever.\t她否認曾經發燒。\nHe had cough.\t他有咳嗽。\n"


def test_an_admin_compares_engines_and_switches(
    open_page, assert_accessible, admin, drafting_model, settings
):
    with chat_server(
        lambda asked: "他有發燒。" if "He has" in asked else "她否認曾經發燒。"
    ) as url:
        settings.MEDSUM_LLM_URL, settings.MEDSUM_LLM_MODEL = url, "some-model"
        page = open_page(admin, "/engines/comparisons/")
        file = {"name": "set.tsv", "mimeType": "text/plain", "buffer": TEST_SET.encode()}
        page.get_by_label("Test set").set_input_files(file)
        page.get_by_label("Language model").check()
        assert_accessible(page)
        page.get_by_role("button", name="Compare").click()
        expect(page.locator(".scores tbody tr")).to_have_count(2)
        assert_accessible(page)
        page.get_by_role("link", name="Where the engines differ").click()
        expect(page.locator(".compared")).to_have_count(1)

        page.get_by_role("button", name="Delete").click()
        page.get_by_role("dialog").get_by_role("button", name="Delete").click()
        expect(page.get_by_text("No comparisons yet.")).to_be_visible()

        page.get_by_role("link", name="Choice and health").click()
        card = page.get_by_role("region", name="Language model")
        card.get_by_role("button", name="Use this engine").press("Enter")
        expect(card).to_contain_text("In use")
        expect(card).to_contain_text("Healthy some-model")
        assert_accessible(page)
