"""The formulary, and imports that overlap."""

import pytest

from core.files import File
from terminology import services
from terminology.formulary import current_formulary
from terminology.models import Term, TermImport
from terminology.readers import ReadOptions, read_terms
from terminology.selectors import name_of_code

pytestmark = pytest.mark.django_db

FORMULARY = """藥品代碼,商品名,學名,中文名,用途
OZY5,ZYXORIN Tablets 5mg,Zyxolol,適心錠5毫克,降血壓
EZY,Zyxoptic 0.5% eye drops,Zyxolol,適眼點眼液0.5%,降眼壓
OST,Stable,,穩壓錠,降血壓
"""


def load(name, text, approved=False):
    rows = read_terms([File(name, text.encode())], ReadOptions())
    services.import_terms(name=name, rows=rows, approved=approved, user=None)
    return TermImport.objects.latest("pk")


def test_a_product_is_found_by_code_or_name_until_its_import_is_undone():
    batch = load("drugs.csv", FORMULARY, approved=True)
    find = current_formulary()
    assert (
        find("ozy5")
        == find("Zyxorin")
        == ("OZY5", ("Zyxorin", "Zyxolol"), "適心錠", "降血壓", True)
    )
    assert find("zyxolol")[2:4] == ("", "")
    assert set(batch.terms.values_list("english", flat=True)) == {"Zyxorin", "Zyxolol", "Zyxoptic"}
    load("draft.csv", FORMULARY.replace("適心錠", "未審錠"))
    assert current_formulary()("Zyxorin").chinese == "適心錠"
    services.undo_import(batch=batch, user=None)
    assert current_formulary()("Zyxorin")[2:] == ("未審錠", "降血壓", False)


def test_undoing_an_import_keeps_what_a_later_one_holds():
    header = "english,class,chinese,code\n"
    first = load(
        "first.csv", f"{header}zyxitis,DIAGNOSIS,甲炎,Z991\nzyxoma,DIAGNOSIS,甲瘤,", approved=True
    )
    second = load("second.csv", f"{header}zyxitis,DIAGNOSIS,甲炎,Z991")
    assert services.undo_import(batch=first, user=None) == 1
    terms = Term.objects.filter(english__startswith="zyx")
    assert list(terms.values_list("english", "standing", "source")) == [
        ("zyxitis", "unreviewed", "second")
    ]
    assert name_of_code("Z99.1") == "zyxitis"
    assert "first" not in str(list(TermImport.objects.values()))
    services.undo_import(batch=second, user=None)
    assert not terms.exists()


def test_a_row_with_no_chinese_does_not_take_a_terms_chinese_away():
    load("a.csv", "english,class,chinese\nzyxitis,DIAGNOSIS,甲炎")
    load("b.csv", "english,class,chinese\nzyxitis,DIAGNOSIS,", approved=True)
    assert list(Term.objects.filter(english="zyxitis").values_list("chinese", flat=True)) == [
        "甲炎"
    ]
