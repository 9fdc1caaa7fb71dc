import io
import json

import pytest
from django.core.management import CommandError, call_command

from core.errors import ConflictError
from core.models import AuditEvent
from terminology import services
from terminology.models import Term, TermImport
from terminology.selectors import current_tagger
from terminology.starter import starter_tagger
from tests.support import shared_data


def snapshot():
    fields = ("english", "slot_class", "chinese", "standing", "source", "priority", "ambiguous")
    return sorted(Term.objects.values_list(*fields))


def undo(name):
    return services.undo_import(batch=TermImport.objects.filter(name=name).last(), user=None)


def test_an_approved_term_beats_the_starter_and_an_unreviewed_one_does_not(
    import_rows, chinese_of, tmp_path
):
    services.load_starter_terms()
    sentence = "Port-A implantation was performed on 2009/10/9."
    before = chinese_of(sentence)
    row = "Port-A implantation,SURGERY,人工血管置放術"
    assert import_rows(row) == {"conflicting": 1}
    assert chinese_of(sentence) == before
    assert import_rows(row, approved=True) == {"changed": 1}

    (tmp_path / "in.txt").write_text(f"{sentence}\n\nNothing.\n")
    output = io.StringIO()
    call_command("tag", tmp_path / "in.txt", json=True, stdout=output)
    assert [json.loads(line)["slots"] for line in output.getvalue().splitlines()] == [
        [
            {"text": "Port-A implantation", "class": "SURGERY", "chinese": "人工血管置放術"},
            {"text": "2009/10/9", "class": "DATE", "chinese": "2009年10月9日"},
        ],
        [],
    ]


def test_the_stored_starter_reads_as_the_files_do_and_reloading_spares_edits(chinese_of):
    assert services.load_starter_terms() > 12_000
    stored, files = current_tagger().lexicon, starter_tagger().lexicon
    for entry in files.entries():
        if not entry.english.islower():
            assert [each[1:3] for each in stored.lookup(entry.english)] == [
                each[1:3] for each in files.lookup(entry.english)
            ]
    fever = Term.objects.get(english="fever", slot_class="DIAGNOSIS")
    services.save_term(
        term=fever, english="fever", slot_class="DIAGNOSIS", chinese="發熱", user=None
    )
    assert services.load_starter_terms() == 0
    assert chinese_of("fevers") == ["發熱"]


def test_importing_again_adds_nothing_and_keeps_the_source(import_rows):
    rows = "zorbitis,DIAGNOSIS,佐氏炎", "Zorbitis,診斷,佐 氏炎", "Zorbex,DRUG,"
    assert import_rows(*rows) == {"new": 2}
    assert import_rows(*rows, name="copy.csv") == {"unchanged": 2}
    assert set(Term.objects.values_list("source", flat=True)) == {"ours"}
    assert AuditEvent.objects.filter(action="terms.import").count() == 2


def test_the_latest_approval_stands(import_rows, chinese_of):
    for name, chinese in (("a.csv", "甲炎"), ("b.csv", "乙炎"), ("a.csv", "甲炎")):
        import_rows(f"zorbitis,DIAGNOSIS,{chinese}", name=name, approved=True)
        assert chinese_of("zorbitis") == [chinese]


def test_a_malformed_row_stops_the_command_and_changes_nothing(import_rows):
    rows = "zorbitis,DIAGNOSIS,佐氏炎", "zorb,PLANT,佐"
    with pytest.raises(CommandError, match=r"ours\.csv, row 3: Its class"):
        import_rows(*rows)
    assert import_rows(*rows, dry_run=True) == {"new": 1, "rejected": 1}
    assert not Term.objects.exists()
    assert not TermImport.objects.exists()
    assert import_rows(*rows, skip_bad_rows=True) == {"new": 1, "rejected": 1}


def test_undoing_restores_what_was_there(import_rows, chinese_of):
    import_rows("zorbitis,DIAGNOSIS,甲炎")
    before = snapshot()
    changes = "zorbitis,DIAGNOSIS,乙炎", "zorboma,DIAGNOSIS,佐瘤"
    assert import_rows(*changes, approved=True) == {"new": 1, "changed": 1}
    assert chinese_of("zorbitis, zorboma") == ["乙炎", "佐瘤"]
    batch = TermImport.objects.latest("pk")
    assert undo("ours.csv") == 2
    assert snapshot() == before
    assert chinese_of("zorbitis, zorboma") == ["甲炎"]
    with pytest.raises(ConflictError):
        services.undo_import(batch=batch, user=None)


def test_imports_can_be_undone_in_any_order(import_rows):
    import_rows("zorbitis,DIAGNOSIS,甲炎", name="a.csv")
    import_rows("zorbitis,DIAGNOSIS,甲炎", name="b.csv", approved=True)
    undo("a.csv")
    assert Term.objects.get().standing == "approved"
    undo("b.csv")
    assert not Term.objects.exists()


def test_peoples_decisions_outlive_importing_again_and_undoing(import_rows, chinese_of, admin):
    rows = "zorbitis,DIAGNOSIS,甲炎", "zorboma,DIAGNOSIS,佐瘤", "zorbosis,DIAGNOSIS,佐症"
    import_rows(*rows)
    edited, rejected, _untouched = Term.objects.order_by("pk")
    services.save_term(
        term=edited, english="zorbitis", slot_class="DIAGNOSIS", chinese="乙炎", user=admin
    )
    services.reject_term(term=rejected, user=admin)
    assert import_rows(*rows, name="again.csv") == {"rejected": 2, "unchanged": 1}
    undo("ours.csv")
    undo("again.csv")
    assert chinese_of("zorbitis, zorboma, zorbosis") == ["乙炎"]


@pytest.mark.parametrize("ending", ["tsv", "csv", "xlsx", "tbx"])
def test_an_export_imports_to_the_same_terms(import_rows, tmp_path, ending):
    import_rows('"=zorb ""B"", <acute>",DIAGNOSIS,佐氏炎 & 瘤', "Zorbex,DRUG,", "ZQB,TEST,佐檢")
    Term.objects.filter(english="ZQB").update(ambiguous=True)
    before, path = snapshot(), tmp_path / f"export.{ending}"
    call_command("export_terms", str(path))
    undo("ours.csv")
    call_command("import_terms", path, stdout=io.StringIO())
    assert snapshot() == before


def test_ordinary_words_stay_ordinary_after_the_public_lists(db):
    path = shared_data("terminology/terms.tsv.gz")
    services.load_starter_terms()
    text = (
        "Current health is stable. Through various food, bilateral painless moderate excision. "
        "Stable, Complicated. Hemodialysis and paracentesis for hypertension, with ART."
    )
    before = current_tagger().tag(text)
    call_command("import_terms", path, stdout=io.StringIO(), stderr=io.StringIO())
    assert Term.objects.count() > 115_000
    assert current_tagger().tag(text) == before
