import csv

import pytest

from language.flags import Severity
from language.standing import Standing
from patterns.instructions.library import Library
from patterns.instructions.phrasing import key_of
from patterns.instructions.services import STARTER
from patterns.instructions.wording import SLOT, Wording, slot_fault
from terminology.starter import starter_tagger
from translation.checks import check_translation
from translation.pipeline.library import in_library_wording

with STARTER.open(encoding="utf-8") as lines:
    WORDINGS = [
        Wording(
            row["english"],
            row["chinese"],
            for_carers={name: row[name] for name in ("indonesian", "vietnamese") if row[name]},
        )
        for row in csv.DictReader(lines, delimiter="\t", restval="")
    ]
LIBRARY = Library(WORDINGS)
EXAMPLES = {
    "amount": "6 g",
    "duration": "3 days",
    "frequency": "twice a day",
    "date": "2026/3/14",
    "drug": "metformin",
    "body": "ankle",
}


def drafted(english, library=LIBRARY):
    match = library.match(starter_tagger().tag(english))
    return match and in_library_wording(match, english).text


@pytest.mark.parametrize(
    ("english", "chinese"),
    [
        ("Please keep your incision dry and clean", "請保持傷口清潔乾燥。"),
        ("Don't lift more than 5 kg for 6 weeks.", "6週內請勿提超過5公斤的物品。"),
        ("If you develop chest pain, go to the ER.", "若胸痛，請至急診就醫。"),
        ("LOW-SODIUM DIET", "請採低鹽飲食。"),
        ("Empty the drain every 8 hours.", "請倒空引流球，每8小時一次。"),
        ("Check BP twice a day.", "請量血壓，每日兩次。"),
    ],
)
def test_small_changes_of_wording_match(english, chinese):
    assert drafted(english) == chinese


@pytest.mark.parametrize(
    "english",
    [
        "Do not keep the wound dry.",
        "Keep the left wound dry.",
        "Keep the wound dry, except when cleaning it.",
        "Keep the wound dry for 5 kg.",
        "Keep the wound dry?",
        "Do not lift less than 5 kg.",
        "Drink juice if your blood sugar is above 70.",
        "Take metformin without food.",
        "Low salt diet (-)",
        "No smoking history.",
    ],
)
def test_a_change_of_meaning_never_matches(english):
    assert drafted(english) is None


def test_approved_beats_unreviewed_and_then_the_fewest_slots_win():
    general = Wording("Rest for {duration}.", "請休息{duration}。")
    exact = Wording("Rest for 2 days.", "請休息兩天。")
    assert drafted("Rest for 2 days", Library([general, exact])) == "請休息兩天。"
    approved = Wording(general.english, "請靜養{duration}。", Standing.APPROVED)
    assert drafted("Rest for 2 days", Library([approved, exact])) == "請靜養2天。"


def test_numbered_slots_keep_their_places():
    wording = Wording("Take {drug1} before {drug2}.", "請在{drug2}之前服用{drug1}。")
    chinese = drafted("Take digoxin before warfarin.", Library([wording]))
    assert chinese == "請在warfarin之前服用digoxin。"


@pytest.mark.parametrize(
    ("english", "chinese", "cause"),
    [
        ("Rest for {time}.", "休息{time}", "unknown slot"),
        ("Rest for {duration}.", "休息｛duration｝", "unknown slot"),
        ("Rest for {duration}.", "請休息。", "same slots"),
        ("From {date} to {date}.", "{date}至{date}", "twice"),
    ],
)
def test_a_fault_in_the_slots_is_named(english, chinese, cause):
    assert cause in slot_fault(Wording(english, chinese))


def test_every_starter_form_finds_its_own_wording_and_passes_the_checks():
    faults, owners = [], {}
    for wording in WORDINGS:
        faults += filter(None, [slot_fault(wording)])
        for form in wording.forms:
            english = SLOT.sub(lambda slot: EXAMPLES[slot[1]], form)
            analysis = starter_tagger().tag(english)
            match = LIBRARY.match(analysis)
            if owners.setdefault(key_of(form), wording) != wording or not match:
                faults.append(f"no match: {english}")
                continue
            chinese = in_library_wording(match, english).text
            flags = check_translation(analysis, chinese)
            errors = [flag.message for flag in flags if flag.severity == Severity.ERROR]
            faults += [f"{english} {chinese} {error}" for error in errors]
    assert not faults, "\n".join(faults)
