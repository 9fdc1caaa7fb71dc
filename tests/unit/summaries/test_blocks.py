"""Fields, boxes, tables and orders in plain text."""

import pytest

from core.errors import InputError
from summaries.allergies import read_allergies
from summaries.blocks import Block, Kind
from summaries.documents import Document, prepare
from summaries.layout import rewritten
from summaries.names import other_names
from summaries.splitting import split_summary


def blocks(text):
    return [block for section in split_summary(text) for block in section.blocks]


def medicines(text):
    found = blocks(f"Discharge Medication:\n{text}")
    return [
        (block.action, block.text) if block.action else block.text
        for block in found
        if block.kind is Kind.MEDICINE
    ]


@pytest.mark.parametrize(
    ("text", "orders"),
    [
        ("Tab. Lasix 40 mg QD", ["Tab. Lasix 40 mg QD"]),
        (
            "Prednisone 40 mg daily for 3 days. Then 20 mg daily.",
            ["Prednisone 40 mg daily for 3 days. Then 20 mg daily."],
        ),
        (
            "Morphine 5 mg Q4H PRN, maximum 30 mg daily",
            ["Morphine 5 mg Q4H PRN, maximum 30 mg daily"],
        ),
        (
            "Lasix 40 mg QD, extra 20 mg daily if edema",
            ["Lasix 40 mg QD, extra 20 mg daily if edema"],
        ),
        ("Bokey 1# QD; Zyxorin 5 mg BID", ["Bokey 1# QD", "Zyxorin 5 mg BID"]),
        (
            "Stop aspirin 100 mg QD and Plavix 75 mg QD",
            ["Stop aspirin 100 mg QD and Plavix 75 mg QD"],
        ),
        (
            "Keppra 500 mg\n  1 tab BID\nLipitor 20 mg\n  1 tab HS",
            ["Keppra 500 mg 1 tab BID", "Lipitor 20 mg 1 tab HS"],
        ),
        (
            "Medrol 4 mg 2# QD x 3 days,\nThen 1# QD x 3 days",
            ["Medrol 4 mg 2# QD x 3 days, Then 1# QD x 3 days"],
        ),
        ("Aspirin 100 mg QD\nsenna at bedtime", ["Aspirin 100 mg QD", "senna at bedtime"]),
        ("Stop: warfarin\nLasix 40 mg QD", [("stop", "warfarin"), "Lasix 40 mg QD"]),
        (
            "Hold:\nZyxorin\nContinue:\nLasix 40 mg QD",
            [("hold", "Zyxorin"), ("continue", "Lasix 40 mg QD")],
        ),
        ("☑ Lasix 40 mg QD\n☐ Digoxin 0.25 mg QD", ["Lasix 40 mg QD"]),
        ("None", []),
        (
            "Lasix 40 mg QD\n\nAs needed:\nStilnox 10 mg HS",
            ["Lasix 40 mg QD", "Stilnox 10 mg HS as needed"],
        ),
        ("Lasix 40 mg QD\n\nStomach:\nNexium 40 mg QD", ["Lasix 40 mg QD", "Nexium 40 mg QD"]),
        (
            "藥名 劑量 頻次 途徑 天數\nZinnat 250 mg 2 tab BID PC PO 5",
            ["Zinnat 250 mg | 2 tab | BID PC | PO | 5"],
        ),
        ("Drug,Dose,Days\nZinnat 250mg,2#,5", ["Zinnat 250mg | 2# | 5"]),
        (
            "Drug             Dose  Freq\nLasix 40mg       1#    QD\nFurosemide\nNorvasc 5mg      "
            "1#    QD\nAmlodipine",
            ["Lasix 40mg Furosemide | 1# | QD", "Norvasc 5mg Amlodipine | 1# | QD"],
        ),
        (
            "No\tDrug\tDose\tFreq\n1\tLasix\t1#\tQD\n\tDiscontinued\t\t\n2\tConcor\t1#\tQD",
            ["Lasix | 1# | QD", ("stop", "Concor | 1# | QD")],
        ),
    ],
)
def test_an_order_is_whole_and_alone(text, orders):
    assert medicines(text) == orders


@pytest.mark.parametrize(
    ("table", "rows"),
    [
        (
            "Drug\t\tDose\tFreq\nLasix\t\t\t40 mg\tQD\nAldactone 25mg\t1#\tBID",
            ["Lasix | 40 mg | QD", "Aldactone 25mg | 1# | BID"],
        ),
        (
            "Drug             Dose   Route  Freq\nMadopar 250mg    1#            TID\nSifrol "
            "0.25mg/tb 2#     PO     HS",
            ["Madopar 250mg | 1# |  | TID", "Sifrol 0.25mg/tb | 2# | PO | HS"],
        ),
        (
            "    Drug      Dose   Freq\n1.  Lasix     1#     QD\n2.  Concor    0.5#   QD",
            ["Lasix | 1# | QD", "Concor | 0.5# | QD"],
        ),
        (
            "Drug          Directions\nTapimycin     4.5 g every 6 hours\n              for 5 "
            "days\nVaseline\nLasix         40 mg daily",
            ["Tapimycin | 4.5 g every 6 hours for 5 days", "Vaseline | ", "Lasix | 40 mg daily"],
        ),
        (
            "Drug      Dose   Freq\nLasix     1#     QD\n\nPage 1 of 2\n\fDrug      Dose   "
            "Freq\nConcor    1#     HS",
            ["Lasix | 1# | QD", "Concor | 1# | HS"],
        ),
        (
            "Drug  Dose  Freq  Days\nMedrol 4mg   4#    QD    3\n             2#    QD    3",
            ["Medrol 4mg | 4# | QD | 3", " | 2# | QD | 3"],
        ),
    ],
    ids=["padding tabs", "empty and full cells", "numbers", "wrapped", "two pages", "taper"],
)
def test_a_rows_cells_stay_under_their_headings(table, rows):
    assert medicines(table) == rows


def test_a_table_of_medicines_in_the_history_is_not_to_take_home():
    found = blocks("Past History:\nDrug     Dose   Freq\nLasix    1#     QD")
    assert [block.action for block in found if block.kind is Kind.MEDICINE] == ["past"]


@pytest.mark.parametrize(
    ("line", "written"),
    [
        ("[x] Gout [ ] Asthma", ["☑ Gout", "☐ Asthma"]),
        ("[V] Gout [X] Asthma", ["☑ Gout", "☐ Asthma"]),
        ("Gout ☑ Asthma ☐", ["☑ Gout", "☐ Asthma"]),
        ("○ Gout ● Asthma", ["☐ Gout", "☑ Asthma"]),
        ("He signed with [x] only.", ["He signed with [x] only."]),
        ("[x] Gout", ["☑ Gout"]),
        ("■ Gout", ["■ Gout"]),
        ("Smoking: □ Yes ■ No", ["☐ Smoking: Yes", "☑ Smoking: No"]),
        ("Weakness of the □ left ■ right arm", ["Weakness of the ☐ left ☑ right arm"]),
        ("Seen by 王□明.", ["Seen by 王□明."]),
        ("Nausea (-) chills (+)", ["Nausea (-)", "chills (+)"]),
    ],
)
def test_a_box_stays_with_its_item(line, written):
    assert [block.written for block in blocks(f"Past History:\n{line}")] == written


@pytest.mark.parametrize(
    ("text", "allergies"),
    [
        ("NKDA", []),
        ("No known drug allergies.", []),
        ("Denied any allergy to penicillin, sulfa or latex.", []),
        ("Drug (-), food (-)", []),
        ("無", []),
        ("None except for codeine", ["codeine"]),
        ("Drug: none; Food: peanuts", ["peanuts"]),
        ("Cefazolin - rash, itching; iodine", ["Cefazolin - rash, itching", "iodine"]),
        ("Aspirin (asthma, rash) and Norvasc", ["Aspirin (asthma, rash)", "Norvasc"]),
        ("□ Penicillin ■ Sulfa", ["Sulfa"]),
        ("Unknown", []),
        ("Unknown drug allergy", []),
        ("unknown antibiotic (rash)", ["unknown antibiotic (rash)"]),
        ("無花果", ["無花果"]),
    ],
)
def test_allergies_are_read_and_denials_are_not(text, allergies):
    assert read_allergies(text) == allergies


def test_only_the_patients_own_allergies_are_taken_from_prose():
    text = "History:\nHer son is allergic to eggs. She is not allergic to iodine. "
    text += "She is allergic to Bactrim, so Cravit was used."
    assert prepare(Document(text)).allergies == ("Bactrim",)


@pytest.mark.parametrize(
    ("prose", "allergies"),
    [
        ("He is allergic to egg.", ["egg"]),
        ("He is allergic to Eggplant.", []),
        ("Gout, and a history of sulfa and iodine allergy.", ["sulfa", "iodine"]),
        ("An allergic reaction to vancomycin developed on day 3.", ["vancomycin"]),
        ("Carbamazepine-induced Stevens-Johnson syndrome", ["Carbamazepine"]),
        ("Drug allergy (Tazocin), with skin rash", ["Tazocin"]),
        ("He has no asthma but is allergic to Voltaren.", ["Voltaren"]),
        ("His mother said that he is allergic to amoxicillin.", ["amoxicillin"]),
        ("病人對盤尼西林及海鮮過敏。", ["盤尼西林", "海鮮"]),
        ("否認對海鮮過敏。對蛋不會過敏。", []),
        ("He has seasonal allergy. There is no penicillin allergy.", []),
        ("Penicillin allergy was ruled out.", []),
        ("Watch for an allergic reaction to Augmentin.", []),
        ("Aspirin-induced gastritis.", []),
    ],
)
def test_allergies_in_prose_join_those_of_the_letterhead(prose, allergies):
    document = prepare(Document(f"Allergy: eggplant (rash)\nHistory:\n{prose}"))
    assert document.allergies == ("eggplant (rash)", *allergies)


@pytest.mark.parametrize(
    ("text", "patient", "others"),
    [
        ("Mr. Chen was admitted.", "王小明", ["Chen"]),
        ("Mr. Wong was admitted.", "王小明", []),
        ("Mr. Smith was admitted.", "王小明", []),
        ("Mrs. Jones's fever fell.", "SMITH, ANN", ["Jones's"]),
        ("Mrs. Smith's fever fell.", "SMITH, ANN", []),
        ("His wife, Mrs. Lin, came.", "王小明", []),
        ("Patient 李大同 had cough.", "王小明", ["李大同"]),
        ("王先生 had cough.", "王小明", []),
        ("姓名：王○明  病歷號：0012345", "王小明", []),
        ("姓名：王小華  病歷號：99999", "王小明", ["王小華", "99999"]),
    ],
)
def test_another_patients_name_is_found(text, patient, others):
    assert other_names(text, patient, "12345") == others


def test_mended_english_keeps_its_place_in_the_table():
    row = Block(
        "Lasix | 4 mg", Kind.MEDICINE, marker="1", cells=("Lasix", "4 mg"), columns=("Drug", "Dose")
    )
    mended = rewritten(row, "Lasix | 40 mg", is_first=True)
    assert (mended.cells, mended.columns, mended.marker) == (("Lasix", "40 mg"), row.columns, "1")
    assert rewritten(row, "Lasix 40 mg QD", is_first=False) == Block(
        "Lasix 40 mg QD", Kind.MEDICINE
    )


def test_what_hides_or_reorders_text_is_removed_at_intake():
    document = prepare(Document("Take \u202e125 mg\uffff\x07daily.", patient_name="王\u200b小明"))
    assert (document.text, document.patient_name) == ("Take 125 mg daily.", "王小明")


def test_a_sentence_past_the_limit_is_refused_at_intake():
    prepare(Document("He slept well. " * 800))
    with pytest.raises(InputError, match=r"starts “Na 135.*the limit is 10,000"):
        prepare(Document("Na 135, " * 1300))


def test_a_long_line_of_gaps_is_no_table():
    assert not any(block.cells for block in blocks("Test  Result" + "  a" * 3000 + "\nHb  9"))
