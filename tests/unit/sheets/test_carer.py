import pytest

from annotate.sheets.carer import LANGUAGES, Carer, phrases
from patterns.instructions.library import Library
from patterns.instructions.wording import Wording as Instruction
from terminology.starter import starter_tagger
from tests.unit.sheets.papers import copy_of, dose, grid_of, line, order, parts_of, told
from translation.orders import Action, Meal, Medicine, Period, Route, Time, Unit, Wording

ASK = "Tanyakan kepada perawat"
LIFTING = Instruction(
    "Do not lift more than {amount} for {duration}.",
    "{duration}內請勿提超過{amount}的物品。",
    for_carers={"id": "Jangan mengangkat lebih dari {amount} selama {duration}."},
)
ENGLISH, CHINESE = "Do not lift more than 2.5 kg for two weeks.", "兩週內請勿提超過2.5公斤的物品。"


def carer(language="id"):
    return Carer(language, Library([LIFTING]), starter_tagger(), copy_of().calendar)


def test_a_library_instruction_is_said_with_its_slots_in_the_carers_figures():
    said = carer().advice([told(CHINESE, ENGLISH)])
    assert said == "Jangan mengangkat lebih dari 2,5 kg selama 2 minggu."


@pytest.mark.parametrize(
    "lines",
    [
        [told("四週內請勿提超過2.5公斤的物品。", ENGLISH)],
        [told("請多休息。", "Rest well.")],
        [told(CHINESE, ENGLISH), told("之後可以提。", "Then you may.")],
    ],
    ids=["edited", "an engine's prose", "half in the library"],
)
def test_anything_else_sends_the_carer_to_the_nurse(lines):
    assert carer().advice(lines) == ASK


@pytest.mark.parametrize(
    ("chinese", "said"),
    [
        (
            "若出現發燒或嚴重腹痛，請立即回急診。",
            "Go to the emergency room for any of these: fever; stomach pain (severe). Do not wait.",
        ),
        (
            "若有黑便、發燒超過39度，請回診。",
            "Come back to the hospital for any of these: black stool. "
            "There is more to know: ask the nurse.",
        ),
        ("若發燒且嘔吐或腹瀉，請回診。", "Ask the nurse"),
        ("若沒有發燒，請回診。", "Ask the nurse"),
        ("若發燒，請勿回診。", "Ask the nurse"),
        ("若發燒，請停藥並回診。", "Ask the nurse"),
    ],
)
def test_warning_signs_are_said_by_rule_from_the_released_chinese(chinese, said):
    assert carer("en").advice([told(chinese)]) == said


def test_a_wording_without_the_language_is_not_given_in_another():
    assert carer("vi").advice([told(CHINESE, ENGLISH)]) == "Hãy hỏi y tá"


def test_a_taper_keeps_each_dose_with_its_days():
    steps = dose("4", days=3), dose("0.125", days=2, unit=Unit.MG, then=True)
    assert carer().directions(Medicine("Drugol", route=Route.MOUTH, doses=steps)) == (
        "4 tablet setiap kali, 1 kali sehari, selama 3 hari; "
        "setelah itu 0,125 mg setiap kali, 1 kali sehari, selama 2 hari, diminum"
    )


@pytest.mark.parametrize("limit", ["since", "until"])
def test_a_dose_with_a_limit_that_only_the_chinese_has_is_not_put_in_cells(limit):
    [[_name, directions]] = grid_of(order(dose(**{limit: Wording("", "手術前")})), voice=carer())
    assert directions.other == ASK


def test_a_note_and_an_unknown_reason_are_never_passed_over():
    medicine = Medicine(
        "Drugol", doses=(dose(),), as_needed=True, reason=Wording("", "心悸"), note=Wording("", "x")
    )
    assert carer().directions(medicine).lower().count("tanyakan") == 2


def test_the_sheet_has_the_date_of_a_visit_and_no_diagnosis():
    parts = parts_of(
        line("", "肺癌", "discharge_diagnosis"),
        told("請於1月9日回胸腔科門診。", section="follow_up"),
        order(action=Action.STOP),
        voice=carer(),
    )
    assert "肺癌" not in repr(parts)
    assert parts["回診與追蹤"][0].other == f"Kontrol pada Jumat, 9 Januari 2026. {ASK}"
    assert parts["不要再用或暫停的藥"][0].other == "Drugol: Hentikan. Jangan diberikan"


def test_every_phrase_is_in_every_language_with_its_blanks():
    for row in phrases().values():
        assert {row[code].count("{") for code in ("zh", *LANGUAGES)} == {row["en"].count("{")}
        assert all(row[code] for code in LANGUAGES), row["key"]
    kinds = {"time": Time, "meal": Meal, "period": Period}
    assert {f"{name}.{each}" for name, kind in kinds.items() for each in kind} <= phrases().keys()
