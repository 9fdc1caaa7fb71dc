from django.urls import reverse
from playwright.sync_api import expect

from terminology import corpus
from terminology.models import Term

LIST = "english,class,chinese\n" + "".join(
    f"{name},DIAGNOSIS,{chinese}\n" for name in ("azorb", "bzorb") for chinese in ("甲炎", "乙炎")
)


def test_import_choose_add_search_export_and_undo(admin, open_page, assert_accessible, monkeypatch):
    lines = [corpus.Line("bzorb quuxitis zapoma", patient) for patient in range(3)]
    monkeypatch.setattr(corpus, "_providers", [lambda: lines])
    page = open_page(admin, "/terms/imports/")
    upload = {"name": "ours.csv", "mimeType": "text/csv", "buffer": LIST.encode()}
    page.get_by_label("Files").set_input_files(upload)
    page.get_by_role("button", name="Preview").click()
    expect(page.get_by_role("cell", name="bzorb").first).to_be_visible()
    assert_accessible(page)
    page.get_by_role("button", name="Import as unreviewed").click()
    expect(page.get_by_role("button", name="Undo this import")).to_be_visible()
    import_page = page.url

    page.get_by_role("link", name="Several translations").click()
    page.get_by_role("button", name="Count the corpus").click()
    expect(page.locator("legend").first).to_contain_text("bzorb 3")
    assert_accessible(page)
    page.get_by_role("radio").first.focus()
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(page.locator(".queue-done")).to_contain_text("乙炎")
    expect(page.get_by_role("radio").first).to_be_focused()

    page.get_by_role("link", name="Unknown words").click()
    assert_accessible(page)
    page.get_by_label("Chinese: quuxitis").fill("庫氏炎")
    page.keyboard.press("Enter")
    expect(page.get_by_label("Chinese: zapoma")).to_be_focused()

    page.get_by_role("link", name="Search").click()
    page.wait_for_load_state()
    page.get_by_role("searchbox").fill("庫氏")
    expect(page.locator("tbody tr")).to_have_count(1)
    assert_accessible(page)
    page.get_by_role("button", name="Export").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="TSV").click()
    assert len(download.value.path().read_text(encoding="utf-8").splitlines()) == 2

    page.goto(import_page)
    page.get_by_role("button", name="Undo this import").click()
    page.get_by_role("button", name="Undo", exact=True).click()
    expect(page.get_by_text("Terms taken back: 3")).to_be_visible()
    assert sorted(Term.objects.values_list("chinese", flat=True)) == ["乙炎", "庫氏炎"]


def test_an_admin_previews_a_formulary(admin, open_page, assert_accessible):
    page = open_page(admin, reverse("terminology:imports"))
    table = (
        "藥品代碼,商品名,學名,中文名,用途,健保價\nOZY5,Zyxorin 5mg,zyxolol,適心錠5毫克,降血壓,3.2"
    )
    upload = {"name": "drugs.csv", "mimeType": "text/csv", "buffer": table.encode("big5")}
    page.get_by_label("Files").set_input_files(upload)
    page.get_by_label("Text encoding").select_option(label="Big5")
    page.get_by_role("button", name="Preview").click()
    expect(page.get_by_role("row", name="OZY5 Zyxorin; zyxolol 適心錠 降血壓")).to_be_visible()
    expect(page.get_by_text("The column 健保價 was not read.")).to_be_visible()
    assert_accessible(page)
