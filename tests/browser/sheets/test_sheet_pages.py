from playwright.sync_api import expect

from annotate.sheets.services import load_starter_explanations
from patterns.instructions.services import load_starter_instructions
from terminology.starter import starter_tagger
from tests.unit.sheets.papers import pdf_pages

SUMMARY = """Allergy: Penicillin (rash)
Discharge Diagnosis:
Hypertension
Discharge Medication:
Amlodipine 5 mg/tab 0.5# PO BID PC for 14 days
Metformin 500 mg/tab 1# PO TID for 14 days
Acetaminophen 500 mg PO Q6H PRN for pain
Prednisolone 20 mg QD for 3 days, then 10 mg QD for 3 days
Stop aspirin.
Instructions:
Keep the wound dry.
Return to ER if chest pain.
Follow-up:
Cardiology OPD on 2026/03/27.
"""


def test_from_the_hospitals_page_to_a_printed_carers_sheet(
    open_page,
    assert_accessible,
    admin,
    clinician,
    submit,
    engine,
    monkeypatch,
):
    for module in ("selectors", "loading", "views.explanations"):
        monkeypatch.setattr(f"annotate.sheets.{module}.current_tagger", starter_tagger)
    load_starter_instructions()
    load_starter_explanations()
    engine.answers["Hypertension"] = "高血壓"
    draft = submit(SUMMARY, full=False)

    page = open_page(admin, "/sheets/hospital/")
    page.get_by_label("Phone number for families").fill("(02) 0000-0000")
    page.get_by_role("button", name="Save").click()
    assert_accessible(page)
    page.get_by_role("link", name="Bahasa Indonesia").click()
    page.get_by_role("button", name="The hospital approves").click()
    page.get_by_role("link", name="Instruction library").click()
    page.get_by_role("button", name="Approve").first.click()
    expect(page.get_by_role("status")).to_have_text("Approved: 1.")
    assert_accessible(page)

    page = open_page(clinician, f"/summaries/{draft.pk}/copy/")
    [printed] = pdf_pages(page.pdf(prefer_css_page_size=True))
    assert ["0000-0000" in printed, "Word (docx)" in printed] == [True, False]
    page.get_by_role("link", name="Carer: Bahasa Indonesia").click()
    expect(page.locator(".paper")).to_contain_text("Kontrol pada Jumat, 27 Maret 2026")
    assert_accessible(page)
