from types import SimpleNamespace

import pytest

from translation.orders import Action, Medicine, Route, check_medicines


def found(medicines, allergies=(), formulary=None):
    rows = [[each if isinstance(each, Medicine) else Medicine(each)] for each in medicines]
    flags = check_medicines(rows, allergies, formulary)
    return {row: [(flag.check, flag.severity.value) for flag in flags[row]] for row in flags}


@pytest.mark.parametrize(
    ("name", "allergy", "severity"),
    [
        ("Curam", "Penicillins (hives)", "error"),
        ("Amoxicillin", "Augmentin", "error"),
        ("Dicloxacillin", "盤尼西林過敏", "error"),
        ("Baktar", "sulfa drugs", "error"),
        ("Voltaren SR", "NSAIDs", "error"),
        ("Bokey", "Ibuprofen, lip swelling", "error"),
        ("Ultracet", "paracetamol", "error"),
        ("Zyxorin (ceftriaxone)", "Rocephin", "error"),
        ("Zyxorin", "zyxorin - rash", "error"),
        ("Tritace", "Zestril (angioedema)", "error"),
        ("Keflex", "PCN", "warning"),
        ("Diamox", "Sulfonamide", "warning"),
        ("Morphine", "Codeine (nausea)", "warning"),
    ],
)
def test_an_order_for_an_allergen_or_its_relative_is_flagged(name, allergy, severity):
    assert found([name], [allergy]) == {0: [("order_allergy", severity)]}


@pytest.mark.parametrize(
    ("name", "allergy"),
    [
        ("Ferrous sulfate", "Sulfa"),
        ("Nystatin", "statins"),
        ("Panadol", "Aspirin"),
        ("Metronidazole", "Fluconazole"),
        ("Calcium carbonate", "shrimp"),
        (Medicine("Curam", action=Action.STOP), "Penicillin"),
    ],
)
def test_an_unrelated_or_stopped_drug_is_not(name, allergy):
    assert found([name], [allergy]) == {}


def test_the_formulary_tells_what_a_local_brand_holds():
    formulary = {"Zyxorin": SimpleNamespace(names=("Zyxorin", "Naproxen sodium"))}.get
    assert found(["Zyxorin"], ["NSAID"], formulary) == {0: [("order_allergy", "error")]}


@pytest.mark.parametrize(
    "pair",
    [
        ("Zyxorin", "ZYXORIN"),
        ("Plavix", "clopidogrel"),
        ("Ultracet", "Panadol"),
        ("Norvasc", "Exforge"),
        ("Lantus", "Toujeo"),
    ],
)
def test_the_same_drug_twice_is_flagged_on_both_rows(pair):
    flag = [("order_twice", "warning")]
    assert found([pair[0], "Nexium", pair[1]]) == {0: flag, 2: flag}


def test_a_drug_both_stopped_and_ordered_is_flagged_where_it_is_ordered():
    stopped = Medicine("aspirin", action=Action.STOP)
    assert found([stopped, "Bokey"]) == {1: [("order_twice", "warning")]}


@pytest.mark.parametrize(
    "pair",
    [
        ("Vitamin B6", "Vitamin D"),
        ("Insulin glargine", "Insulin aspart"),
        ("Calcium carbonate", "Sodium bicarbonate"),
        ("Lantus SoloStar", "Apidra SoloStar"),
        (Medicine("Cravit", route=Route.LEFT_EYE), Medicine("Cravit", route=Route.MOUTH)),
    ],
)
def test_different_drugs_are_not(pair):
    assert found(pair) == {}
