import pytest
from django.core.exceptions import PermissionDenied

from core.errors import ConflictError, InputError
from core.files import File
from core.models import AuditEvent
from language.starter import starter_pairs
from summaries import services
from summaries.documents import Document
from summaries.models import Sentence, Summary
from summaries.selectors import find_summaries, masked_sentences
from summaries.storing import Batch
from tests import summary_files as files


def rows(summary):
    sentences = Sentence.objects.filter(section__summary=summary)
    return list(sentences.order_by("section__position", "position"))


def test_a_summary_keeps_its_original_text_beside_its_sentences(clinician):
    summary = services.add_summary(text=files.TEXT, user=clinician)
    assert (summary.text, summary.is_new, summary.sentence_count) == (files.TEXT, True, 3)
    assert [section.chinese_title for section in summary.sections.all()] == ["主訴", "住院治療經過"]
    assert rows(summary)[2].text == "Fever subsided."
    assert AuditEvent.objects.get(action="summary.add").subject_id == str(summary.pk)


def test_the_same_words_are_one_summary_for_one_patient_and_two_for_two(clinician):
    def add(text=files.TEXT, **patient):
        return services.add_summary(text=text, user=clinician, **patient)

    first = add(chart_number="1")
    again = add(files.TEXT.replace("\n", "\r\n") + " ", chart_number="1")
    assert (again.pk, again.is_new) == (first.pk, False)
    others = [add(chart_number="2"), add(external_id="a"), add(external_id="b")]
    assert all(summary.is_new for summary in others)


def test_a_corpus_summary_can_be_taken_up_to_translate(clinician):
    stored = services.add_summary(text=files.TEXT, user=None, purpose=Summary.Purpose.CORPUS)
    services.add_summary(text=files.TEXT, user=clinician)
    assert list(Summary.objects.values_list("pk", "purpose")) == [(stored.pk, "translate")]


def test_a_summary_stored_by_somebody_else_meanwhile_is_not_stored_twice(db):
    slow = Batch([Document("Cough."), Document("Fever.")], Summary.Purpose.CORPUS)
    Batch([Document("Cough.")], Summary.Purpose.CORPUS).save()
    assert [summary.text for summary in slow.save()] == ["Fever."]


@pytest.mark.parametrize("text", ["", " \n\ufeff", "a\0b", "a" * 200_001], ids=range(4))
def test_empty_binary_or_oversized_text_stores_nothing(clinician, text):
    with pytest.raises(InputError, match=r"empty|binary|limit"):
        services.add_summary(text=text, user=clinician)
    assert not Summary.objects.exists()


def test_a_resident_may_not_add_a_summary(resident):
    with pytest.raises(PermissionDenied):
        services.add_summary(text=files.TEXT, user=resident)


def test_an_upload_keeps_its_file_and_refuses_another_patients_number(clinician):
    file = File("a.xml", files.cda().encode())
    with pytest.raises(InputError, match="chart number"):
        services.add_from_upload(file=file, user=clinician, chart_number="1111111")
    (summary,) = services.add_from_upload(file=file, user=clinician)
    assert (summary.patient_name, bytes(summary.original.content)) == ("王小明", file.content)


def test_an_upload_with_a_bad_row_stores_nothing(clinician):
    with pytest.raises(InputError, match="row 2"):
        file = File("a.jsonl", files.json_lines("Cough.", "").encode())
        services.add_from_upload(file=file, user=clinician)
    assert not Summary.objects.exists()


def test_splitting_and_joining_keep_the_other_sentences(clinician):
    summary = services.add_summary(text="One came. Two and three came. Four came.", user=clinician)
    one, middle, four = rows(summary)
    two, three = services.replace_sentences(
        sentences=[middle], texts=["Two came.", "Three came."], user=clinician
    )
    assert rows(summary) == [one, two, three, four]
    (both,) = services.replace_sentences(sentences=[one, two], texts=["Both."], user=clinician)
    assert [(row, row.position, row.starts_line) for row in rows(summary)] == [
        (both, 0, True),
        (three, 1, False),
        (four, 2, False),
    ]
    summary.refresh_from_db()
    assert (summary.sentence_count, summary.text[:9]) == (3, "One came.")

    with pytest.raises(ConflictError):
        services.replace_sentences(sentences=[middle], texts=["Stale."], user=clinician)
    with pytest.raises(InputError, match="neighbouring"):
        services.replace_sentences(sentences=[both, four], texts=["Apart."], user=clinician)
    with pytest.raises(InputError, match="empty"):
        services.replace_sentences(sentences=[both], texts=[" "], user=clinician)


def test_search_follows_additions_changes_and_deletions(clinician):
    summary = services.add_summary(
        text="Gout s/p colchicine.", user=clinician, patient_name="王小明"
    )
    services.add_summary(text="Gouty tophus.", user=clinician)
    assert find_summaries("GOUT").count() == 2
    for query in ["王小", "gout colch", 's/p "colchicine*', "王小明 gout"]:
        assert list(find_summaries(query)) == [summary]
    services.set_patient(
        summary=summary, patient_name="林美玲", chart_number="A-77", user=clinician
    )
    assert (find_summaries("王小明").count(), find_summaries("林美玲 a-77").count()) == (0, 1)
    summary.delete()
    assert (find_summaries("colchicine").count(), find_summaries("&|").count()) == (0, 0)


def test_naming_the_patient_cannot_make_a_duplicate(clinician):
    services.add_summary(text="Cough.", user=clinician, chart_number="1")
    other = services.add_summary(text="Cough.", user=clinician)
    with pytest.raises(ConflictError):
        services.set_patient(summary=other, patient_name="", chart_number="1", user=clinician)


def test_words_are_counted_without_identifiers(db):
    services.add_summary(text="Smith saw Dr. Lin.", user=None, patient_name="John Smith")
    assert [line.text for line in masked_sentences()] == ["_ saw Dr. _."]


def test_the_starter_summaries_load_once_as_their_own_sentences(db):
    pairs = [pair for pair in starter_pairs() if not pair.doc.startswith("phrases-")]
    assert services.load_starter_summaries() == len({pair.doc for pair in pairs})
    assert services.load_starter_summaries() == 0
    stored = {each.block.written for each in Sentence.objects.all()}
    assert sum(pair.en in stored for pair in pairs) / len(pairs) > 0.99
