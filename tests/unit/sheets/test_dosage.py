import pytest

from annotate.sheets.writers.dosage import dosage_of
from tests.unit.sheets.papers import dose
from translation.orders import Action, Meal, Medicine, Period, Time, Unit, Wording


def test_each_step_of_a_taper_has_its_own_dose_and_days():
    steps = dose("20", unit=Unit.MG, days=3), dose("2.5", unit=Unit.MG, days=4, then=True)
    coded = [
        (
            each["sequence"],
            each["doseAndRate"][0]["doseQuantity"]["value"],
            each["timing"]["repeat"]["boundsDuration"]["value"],
        )
        for each in dosage_of(Medicine("Drugol", doses=steps))
    ]
    assert coded == [(1, 20, 3), (2, 2.5, 4)]


def test_ranges_and_meals_are_coded():
    taken = dose("1-2", None, every="4-6", period=Period.HOUR, at=(Time.EVENING,), meal=Meal.AFTER)
    [dosage] = dosage_of(Medicine("Drugol", doses=(taken,), as_needed=True))
    repeat, amounts = dosage["timing"]["repeat"], dosage["doseAndRate"][0]["doseRange"]
    assert (repeat["period"], repeat["periodMax"], repeat["periodUnit"]) == (4, 6, "h")
    assert (amounts["low"]["value"], amounts["high"]["value"]) == (1, 2)
    assert (repeat["when"], dosage["asNeededBoolean"]) == (["PCV"], True)


@pytest.mark.parametrize(
    "medicine",
    [
        Medicine("Drugol", doses=(dose(until=Wording("", "手術前")),)),
        Medicine("Drugol", doses=(dose("6", 3, divided=True),)),
        Medicine("Drugol", doses=(dose(),), action=Action.STOP),
    ],
)
def test_what_codes_would_misstate_is_text_alone(medicine):
    [dosage] = dosage_of(medicine)
    assert dosage["text"]
    assert not {"timing", "doseAndRate"} & dosage.keys()
