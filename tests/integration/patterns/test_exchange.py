import io

import pytest
from django.core.management import CommandError, call_command

from language.standing import Standing
from patterns import services
from patterns.models import BilingualPattern
from patterns.selectors import current_patterns

pytestmark = pytest.mark.django_db

TABLE_1 = """Table 1. Examples of bilingual patterns.

English Patterns\tChinese Patterns
SURGERY was performed on DATE\t在 DATE 施行 SURGERY
was admitted for scheduled SURGERY\t住院預定接受 SURGERY
received SURGERY on DATE\t在 DATE 接受 SURGERY
agreed to go on SURGERY\t同意進行 SURGERY
"""
HEADER = "english\tchinese\n"


def run(*arguments):
    output = io.StringIO()
    call_command(*map(str, arguments), stdout=output, stderr=io.StringIO())
    return output.getvalue()


@pytest.fixture
def import_text(tmp_path):
    def load(text, *options):
        (tmp_path / "patterns.tsv").write_text(text)
        return run("import_patterns", tmp_path / "patterns.tsv", *options)

    return load


def stored():
    return {p.english: (p.chinese, p.standing) for p in BilingualPattern.objects.all()}


def test_the_papers_table_imports_as_printed_and_is_in_force_at_once(import_text):
    assert len(current_patterns()) == 0

    assert "4 added" in import_text(TABLE_1, "--approved")

    [match] = current_patterns().matches(["SURGERY", "was", "performed", "on", "DATE", "."])
    assert (match.parts, match.pattern.standing) == (("在", 4, "施行", 0), Standing.APPROVED)
    assert "0 added, 0 changed, 4 unchanged" in import_text(TABLE_1)


def test_bad_rows_are_named_and_nothing_is_stored(import_text):
    rows = "on DATE\t在DATE\nreceived SURGERY\t接受\nOn DATE\t於DATE\n"

    with pytest.raises(CommandError) as refusal:
        import_text(HEADER + rows)

    lacking, repeated = str(refusal.value).splitlines()
    assert lacking.endswith("patterns.tsv, row 3: The Chinese lacks 手術 (SURGERY).")
    assert repeated.endswith("row 4: Row 2 has the same English, translated otherwise.")
    assert stored() == {}


def test_importing_again_discards_no_decision(import_text, admin):
    rows = HEADER + "on DATE\t在DATE\nwith DIAGNOSIS\t和DIAGNOSIS\nwas noted\t注意到\n"
    import_text(rows, "--approved")
    patterns = BilingualPattern.objects
    services.approve_pattern(pattern=patterns.get(key="on DATE"), chinese="於DATE", user=admin)
    services.withdraw_pattern(pattern=patterns.get(key="with DIAGNOSIS"), user=admin)

    report = import_text(rows.replace("注意到", "發現"), "--approved")

    assert "1 changed, 0 unchanged, 2 kept" in report
    assert stored() == {
        "on DATE": ("於DATE", "approved"),
        "with DIAGNOSIS": ("和DIAGNOSIS", "rejected"),
        "was noted": ("發現", "approved"),
    }


def test_a_files_standing_can_lower_but_never_raise(import_text):
    rows = "english\tchinese\tstanding\na b\t甲\tApproved\nc d\t乙\t未審核\ne f\t丙\trejected\n"

    import_text(rows)
    assert stored() == {"a b": ("甲", "unreviewed"), "c d": ("乙", "unreviewed")}
    import_text(rows, "--approved")
    assert stored() == {"a b": ("甲", "approved"), "c d": ("乙", "unreviewed")}


@pytest.mark.parametrize("ending", ["tsv", "csv", "xlsx"])
def test_an_export_reads_back_whole(import_text, tmp_path, ending):
    rows = (
        "TEST1 < NUMBER & TEST2\tTEST1<NUMBER & TEST2\n"
        '= a|b , [x]\t=&lt;"甲"𠀋\n'
        "Bil. DIAGNOSIS s/p SURGERY\t雙側DIAGNOSIS，SURGERY後\n"
    )
    import_text(HEADER + rows, "--approved")
    before = stored()

    run("export_patterns", tmp_path / f"out.{ending}")
    BilingualPattern.objects.all().delete()
    run("import_patterns", tmp_path / f"out.{ending}", "--approved")

    assert stored() == before
    assert before["= a | b , [ x ]"] == ('=&lt;"甲"𠀋', "approved")


def test_a_pattern_that_may_name_somebody_is_not_exported(import_text):
    import_text(
        HEADER + "saw Dr. Kramer\t看診\nHuang Mei-Ling agreed\t同意\nsaw him\t看了陳大明醫師\n"
        "the doctor suggested SURGERY\t醫師建議SURGERY\n"
    )

    assert run("export_patterns").splitlines() == [
        "english\tchinese\tstanding",
        "the doctor suggested SURGERY\t醫師建議SURGERY\tunreviewed",
    ]
