from datetime import date, timedelta

import pytest
from django.core.exceptions import PermissionDenied
from django.utils import timezone

from annotate.queues.models import QueueItem
from core import jobs
from core.errors import ConflictError, InputError, UserError
from core.models import AuditEvent, Job
from patterns.mining import chunks, figures, selectors, services
from patterns.mining.models import Chunk, Cover, Run, Step
from patterns.mining.progress import progress_of
from patterns.mining.scope import Scope
from patterns.mining.signals import run_finished
from patterns.mining.steps import cluster, count, tag
from patterns.models import BilingualPattern
from patterns.services import approve_translations
from summaries.models import Summary
from summaries.services import add_summary
from tests.integration.mining.corpus import result_of

SURGERY = "SURGERY was performed on DATE"
TEST = "TEST was performed on DATE"
IMPRESSION = "under the impression of DIAGNOSIS"


def mine(**options):
    return services.mine_and_wait(**{"min_count": 2} | options)


def class_queue(run):
    return [pattern.key for pattern in selectors.queue(run, is_class=True)]


def work_until(run, step):
    while Run.objects.get(pk=run.pk).step != step:
        jobs.run(waiting(run).first().pk)
    run.refresh_from_db()


def waiting(run):
    return chunks.jobs_of(run).filter(status=Job.Status.QUEUED).order_by("pk")


@pytest.fixture
def small_chunks(monkeypatch):
    monkeypatch.setattr(tag, "CHUNK_SUMMARIES", 5)
    monkeypatch.setattr(count, "CHUNK_SENTENCES", 3)


def test_the_papers_example_goes_through_every_step(corpus):
    run = mine()

    queue = selectors.queue(run, is_class=True)
    assert [(p.key, p.count, p.summary_count, p.cluster) for p in queue] == [
        (SURGERY, 12, 12, 1),
        (IMPRESSION, 12, 12, 2),
        (TEST, 6, 3, 1),
    ]
    assert [p.key for p in selectors.queue(run, is_class=False)] == ["was admitted"]
    assert {(c.whole.key, c.part.key, c.relation) for c in Cover.objects.all()} == {
        (SURGERY, "SURGERY was performed", "5=3+2"),
        (SURGERY, "on DATE", "5=3+2"),
    }
    totals = figures.funnel_totals(run)
    assert (totals["phrases"], totals["uncovered"], totals["class"]) == (6, 4, 3)
    assert not Chunk.objects.exists()


def test_a_sentence_is_parsed_once_with_plain_words_and_never_again(corpus, parser):
    first = mine()
    assert sorted(parser.seen) == [
        "Under the impression of disease , Wang Mei was admitted .",
        "examination was performed on Monday .",
        "surgery was performed on Monday .",
    ]
    second = mine(seed=7)
    assert (first.parses_made, second.parses_made, len(parser.seen)) == (3, 0, 3)
    parser.version = "newer"
    assert mine().parses_made == 3


def test_the_seed_decides_the_samples(corpus):
    samples = [mine(seed=seed).patterns.get(key=SURGERY).sample_ids for seed in (1, 1, 2)]
    assert samples[0] == samples[1] != samples[2]
    assert len(set(samples[0])) == 10


def test_the_result_does_not_depend_on_chunks_or_their_order(corpus, request):
    expected = result_of(mine())
    request.getfixturevalue("small_chunks")
    run = services.start_run(user=None, min_count=2)
    assert run.chunks.count() == 3
    while job := waiting(run).last():
        jobs.run(job.pk)
    run.refresh_from_db()
    assert result_of(run) == expected


def test_a_worker_that_dies_while_storing_patterns_leaves_no_doubles(corpus, monkeypatch):
    expected = result_of(mine())
    run = services.start_run(user=None, min_count=2)
    work_until(run, Step.CLUSTER)
    insert = cluster._insert

    def die_after_first(*arguments):
        insert(*arguments)
        raise SystemExit

    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr(cluster, "_insert", die_after_first)
        jobs.run(waiting(run).get().pk)
    assert run.patterns.exists() and selectors.latest_run() != run
    Job.objects.update(seen_at=timezone.now() - timedelta(hours=1))

    assert result_of(services.work_until_over(run=run)) == expected


def test_cancelling_stops_the_jobs_and_leaves_the_queues(corpus, admin, small_chunks):
    done = mine()
    run = services.start_run(user=admin, min_count=2)
    work_until(run, Step.PARSE)
    services.cancel_run(run=run, user=admin)

    assert selectors.latest_run() == done
    assert not Job.objects.filter(kind=chunks.JOB_KIND, status__in=Job.ACTIVE).exists()
    assert not Chunk.objects.exists()
    assert AuditEvent.objects.get(action="mining.cancel").actor == admin.username
    with pytest.raises(ConflictError):
        services.cancel_run(run=done, user=admin)


def test_one_run_at_a_time_and_an_abandoned_one_is_finished_first(corpus, admin):
    abandoned = services.start_run(user=admin)
    with pytest.raises(ConflictError):
        services.start_run(user=admin)
    run = mine()
    abandoned.refresh_from_db()
    assert (abandoned.status, selectors.latest_run()) == (Run.Status.DONE, run)


def test_mining_stays_off_the_drafting_queue_and_messages_hold_no_text(corpus):
    run = mine()
    own = Job.objects.filter(kind=chunks.JOB_KIND)
    assert [(job.queue, job.params) for job in own] == [("mining", {"run": run.pk})] * 5


def test_a_worker_with_another_model_fails_the_run_with_the_cause(corpus, parser):
    run = services.start_run(user=None, min_count=2)
    parser.version = None
    services.work_until_over(run=run)
    assert run.status == Run.Status.FAILED
    assert "get_parser" in run.error


def test_too_many_frequent_patterns_are_refused(corpus, monkeypatch):
    monkeypatch.setattr(count, "MAX_FREQUENT_PER_ORDER", 3)
    with pytest.raises(UserError, match="Raise it"):
        mine()


def test_without_a_model_boundary_words_filter(corpus, parser):
    parser.version = None
    run = mine()
    keys = set(run.patterns.values_list("key", flat=True))
    assert not run.has_parser and not parser.seen
    assert SURGERY in keys and "SURGERY was performed on" not in keys
    with pytest.raises(InputError, match="get_parser spacy"):
        mine(parser="spacy")


@pytest.mark.parametrize(
    ("scope", "expected"),
    [
        (Scope(sections=["history"]), [IMPRESSION]),
        (Scope(sections=["course"], external_ids=["case-20", "case-21"]), [SURGERY]),
        (Scope(sections=["course"], discharged_from="2010-03-01"), [TEST, SURGERY]),
    ],
)
def test_only_the_chosen_summaries_and_sections_are_mined(corpus, scope, expected):
    Summary.objects.filter(external_id__in=["case-13", "case-14"]).update(
        discharged_on=date(2010, 3, 1)
    )
    assert class_queue(mine(scope=scope)) == expected


def test_nothing_frequent_gives_an_empty_run(corpus):
    run = mine(min_count=1000)
    assert (class_queue(run), figures.coverage(run)) == ([], [])
    assert figures.funnel_totals(run)["ngrams"] > 0


@pytest.mark.parametrize(
    "options",
    [{"min_count": 0}, {"seed": -1}, {"parser": "nltk"}, {"scope": Scope(purpose="translate")}],
)
def test_bad_options_store_nothing(corpus, options):
    with pytest.raises(InputError):
        mine(**options)
    assert not Run.objects.exists()


def test_only_an_admin_mines(corpus, resident):
    with pytest.raises(PermissionDenied):
        mine(user=resident)


def test_mining_again_keeps_decisions_and_puts_approved_text_last(corpus, admin):
    before = mine(queue_order="new_text")
    approve_translations(translations={SURGERY: "在DATE施行SURGERY"}, user=admin)
    decided = list(BilingualPattern.objects.values())
    after = mine(queue_order="new_text")

    assert list(BilingualPattern.objects.filter(key=SURGERY).values()) == decided[:1]
    assert class_queue(before) == [SURGERY, IMPRESSION, TEST]
    assert class_queue(after) == [IMPRESSION, TEST, SURGERY]
    assert after.coverage["class"]["approved"] == 12 * 5


def test_the_order_can_change_and_an_earlier_run_can_fill_the_queues(corpus, admin):
    old = mine()
    announced = []

    def listen(run, **_):
        announced.append(class_queue(run))

    run_finished.connect(listen)
    approve_translations(translations={IMPRESSION: "因DIAGNOSIS"}, user=admin)
    run = mine()
    services.choose_order(run=run, queue_order="new_text", user=admin)
    run_finished.disconnect(listen)

    assert announced == [[SURGERY, IMPRESSION, TEST], [SURGERY, TEST, IMPRESSION]]
    services.choose_order(run=old, queue_order="frequency", user=admin)
    assert selectors.latest_run() == old


def test_a_run_that_finds_nothing_leaves_the_queues_alone(corpus, admin):
    full = mine()
    empty = services.mine_and_wait(min_count=1000)

    assert selectors.latest_run() == full
    assert QueueItem.objects.exclude(position=None).count() == 4
    assert selectors.samples(TEST)[0].text == "Endoscopy was performed on [date]."
    with pytest.raises(ConflictError):
        services.choose_order(run=empty, queue_order="frequency", user=admin)


def test_what_one_patient_alone_has_is_neither_mined_nor_shown(db, parser):
    def admit(text, **patient):
        add_summary(text=f"Brief History:\n{text}", user=None, **patient)

    for day in range(1, 7):
        chart = "" if day % 2 else "5001"
        admit(f"Her niece zhu-fen came on 3/{day}.", patient_name="林淑芬", chart_number=chart)
        admit(f"The wound was dry on 3/{day}.", patient_name=f"Other {day}")
    admit("The wound was dry, said 禤翾翀 and rose kuo at 0987.654.329.", patient_name="郭美玲")

    keys = mine(parser="none").patterns.values_list("key", flat=True)

    assert "the wound was dry" in keys
    assert not [key for key in keys if "niece" in key or "fen" in key]
    texts = [sample.text for sample in selectors.samples("the wound was dry")]
    assert "The wound was dry, […] [phone]." in texts


def test_progress_and_time_left(corpus, small_chunks):
    run = services.start_run(user=None, min_count=2)
    assert [step.state for step in progress_of(run)] == ["waiting"] + ["pending"] * 4
    first = waiting(run).first()
    jobs.run(first.pk)
    Job.objects.filter(pk=first.pk).update(started_at=timezone.now() - timedelta(hours=1))
    tagging = progress_of(run)[0]
    assert (tagging.state, tagging.percent, round(tagging.seconds / 3600)) == ("running", 33, 2)
    Job.objects.update(seen_at=timezone.now() - timedelta(minutes=1))
    assert progress_of(run)[0][1:] == ("waiting", 33, None)


def test_samples_are_masked_and_point_at_the_pattern(corpus):
    mine()
    (sample,) = selectors.samples("was admitted")
    assert "Wang" not in sample.text and sample.pieces[1:] == ("was admitted", ".")
    for sample in selectors.samples(TEST):
        assert sample.pieces == ("", "Endoscopy was performed on [date]", ".")
        assert {n: slot.chinese for n, slot in sample.slots.items()} == {0: "術語", 4: "[date]"}
    Summary.objects.filter(external_id="case-13").delete()
    assert len(selectors.samples(TEST)) == 2


def test_no_pattern_spells_a_patients_name_but_a_common_word_in_a_name_is_kept(corpus):
    Summary.objects.exclude(external_id="case-13").update(patient_name="Wang Mei On")
    keys = set(mine(parser="none").patterns.values_list("key", flat=True))
    assert {"was admitted", TEST} <= keys
    assert not [key for key in keys if "wang" in key or "mei" in key]


def test_coverage_counts_a_token_once(corpus):
    assert selectors.coverage_after([[SURGERY]]) == [0]
    run = mine()
    shares = selectors.coverage_after([[SURGERY], ["on DATE", "never seen"], []])
    assert [round(share * run.token_count) for share in shares] == [60, 72, 72]
