from concurrent.futures import ThreadPoolExecutor

import pytest
from django.core.exceptions import PermissionDenied
from django.db import connection

from core.errors import ConflictError, InputError
from core.models import AuditEvent
from summaries.models import Sentence
from tests.integration.workbench.ward import (
    ASPIRIN,
    FEVER,
    OPERATION,
    PAIN,
    PE,
    edit,
    release,
    running_jobs,
    segment,
    targets,
)
from translation.drafts import selectors, services
from translation.drafts.models import Revision


def checks(draft, index):
    return [flag.check for flag in segment(draft, index).flags]


def rewrite(draft, index, text, user):
    current = segment(draft, index)
    with running_jobs():
        services.rewrite_english(segment=current, text=text, base=current.version, user=user)


def join(draft, index, user):
    current = segment(draft, index)
    with running_jobs():
        services.join_with_next(segment=current, base=current.version, user=user)


def test_an_edit_is_checked_and_kept_with_its_author_and_time(draft, colleague):
    edit(draft, ASPIRIN, "Aspirin 10 mg每日一次", colleague, editing_ms=4200)
    draft.refresh_from_db()
    assert (draft.status, draft.error_count) == ("editing", 1)
    machine, revision = segment(draft, ASPIRIN).revisions.all()
    assert "100 mg" in machine.target
    assert (revision.author, revision.editing_ms) == (colleague, 4200)
    event = AuditEvent.objects.get(action="summary.edit")
    assert (event.actor, event.subject_id) == ("colleague", str(draft.summary_id))


def test_a_save_sent_again_adds_nothing_and_undoes_nothing(draft, clinician, colleague):
    old = segment(draft, FEVER)
    save = {"segment": old, "text": "已發燒3天。", "base": old.version, "save_id": "a"}
    first = services.save_text(user=clinician, **save)
    edit(draft, FEVER, "發燒已3天。", colleague)
    again = services.save_text(user=clinician, **save)
    assert (again.version, again.conflict) == (first.version, False)
    assert (targets(draft)[FEVER], old.revisions.count()) == ("發燒已3天。", 3)


def test_of_saves_made_at_once_one_stands_and_all_are_kept(transactional_db, draft, clinician):
    old = segment(draft, FEVER)
    texts = [f"發燒3天{ending}" for ending in "了啊呢吧喔呀"]

    def save(text):
        try:
            return services.save_text(segment=old, text=text, base=old.version, user=clinician)
        finally:
            connection.close()

    with ThreadPoolExecutor(len(texts)) as pool:
        results = list(pool.map(save, texts))
    winners = [text for text, result in zip(texts, results, strict=True) if not result.conflict]
    assert winners == [targets(draft)[FEVER]]
    assert {revision.target for revision in old.revisions.exclude(author=None)} == set(texts)


def test_a_persons_text_beats_a_machine_draft_that_came_meanwhile(draft, engine, clinician):
    old = segment(draft, FEVER)
    with running_jobs():
        services.draft_again(draft=draft, user=clinician)
    saved = services.save_text(segment=old, text="已發燒3天。", base=old.version, user=clinician)
    assert (saved.conflict, targets(draft)[FEVER]) == (False, "已發燒3天。")


def test_only_a_clinician_edits_and_oversized_text_is_refused(draft, admin, clinician):
    with pytest.raises(PermissionDenied):
        edit(draft, FEVER, "已發燒3天。", admin)
    with pytest.raises(InputError, match="limit"):
        edit(draft, FEVER, "燒" * 10_001, clinician)
    edit(draft, FEVER, "發燒\x003天。", clinician)
    assert targets(draft)[FEVER] == "發燒 3天。"


def test_mending_the_english_redrafts_that_sentence_alone(draft, engine, clinician):
    edit(draft, PAIN, "並無胸痛。", clinician)
    engine.answers["Fever for 4 days."] = "發燒4天。"
    rewrite(draft, FEVER, "Fever for 4 days.", clinician)
    assert (targets(draft)[FEVER], targets(draft)[PAIN]) == ("發燒4天。", "並無胸痛。")
    assert Sentence.objects.filter(text="Fever for 4 days.").exists()
    assert "Fever for 3 days." in draft.summary.text


def test_a_correction_outlives_a_mend_and_is_checked_against_the_new_english(draft, clinician):
    edit(draft, FEVER, "已發燒3天。", clinician)
    rewrite(draft, FEVER, "Fever for 4 days.", clinician)
    assert targets(draft)[FEVER] == "已發燒3天。"
    assert segment(draft, FEVER).error_count == 1
    assert "english_changed" in checks(draft, FEVER)
    edit(draft, FEVER, "已發燒4天。", clinician)
    assert checks(draft, FEVER) == []


@pytest.mark.parametrize(
    ("correction", "expected"),
    [
        ("他開了刀。那是在3月5日。", ["他開了刀。", "那是在3月5日。"]),
        ("他在3月5日開了刀。", ["他在3月5日開了刀。", "機器"]),
    ],
)
def test_a_split_keeps_the_correction(draft, engine, clinician, correction, expected):
    engine.answers["It was on 3/5."] = "機器"
    edit(draft, OPERATION, correction, clinician)
    edit(draft, PAIN, "並無胸痛。", clinician)
    rewrite(draft, OPERATION, "He had surgery.\r\n\r\nIt was on 3/5.", clinician)
    assert targets(draft)[1:4] == [*expected, "並無胸痛。"]


def test_a_join_keeps_both_texts_their_history_and_their_editing_time(draft, clinician):
    edit(draft, PAIN, "並無胸痛。", clinician, editing_ms=900)
    absorbed = segment(draft, PAIN)
    join(draft, OPERATION, clinician)
    joined = segment(draft, OPERATION)
    assert joined.source == "He received appendectomy on 2024/3/5. There was no chest pain."
    assert joined.target == "他在2024年3月5日接受闌尾切除術。並無胸痛。"
    assert len(targets(draft)) == Sentence.objects.count() == 4

    late = services.save_text(segment=absorbed, text="晚到", base=absorbed.version, user=clinician)
    assert late.conflict
    assert {"並無胸痛。", "晚到"} <= {event.target for event in selectors.history_of(joined)}
    assert release(draft, clinician).sentences.get(segment=joined).editing_ms == 900


def test_a_withheld_sentence_does_not_slip_out_by_splitting_or_joining(draft, clinician):
    services.set_withheld(segment=segment(draft, PAIN), withheld=True, reason="x", user=clinician)
    with pytest.raises(InputError, match="withheld"):
        join(draft, OPERATION, clinician)
    rewrite(draft, PAIN, "No pain.\nNone at all.", clinician)
    withheld = [each.withheld for each in selectors.segments_of(draft)]
    assert withheld == [False, False, True, True, False, False]


def test_restructuring_is_refused_across_sections_when_empty_and_when_stale(draft, clinician):
    stale = segment(draft, FEVER)
    edit(draft, FEVER, "已發燒3天。", clinician)
    revisions = Revision.objects.count()
    with pytest.raises(InputError, match="last sentence"):
        join(draft, PE, clinician)
    with pytest.raises(InputError, match="empty"):
        rewrite(draft, PE, " \n", clinician)
    with pytest.raises(ConflictError):
        services.rewrite_english(segment=stale, text="Fever.", base=stale.version, user=clinician)
    assert Revision.objects.count() == revisions
