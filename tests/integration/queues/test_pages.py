import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from annotate.queues import inspection, reports
from annotate.queues.models import Decision, QueueItem
from core.roles import Role
from patterns import services
from patterns.extension import extend_patterns
from patterns.models import BilingualPattern
from tests.queue_support import answer, finish_run, item

pytestmark = pytest.mark.django_db

JSON = {"Accept": "application/json"}


def test_no_page_takes_more_queries_as_the_work_grows(make_user, client_for, settings, monkeypatch):
    settings.MEDSUM_GOOGLE_API_KEY = "listed, never sent"
    monkeypatch.setattr(reports, "coverage_after", lambda groups: [0.0 for _group in groups])
    user = make_user("everybody", *Role)
    client = client_for(user)

    def count_queries(words):
        lexical = [f"{word} {end}" for word in words for end in ("done", "waiting")]
        classes = [f"{word} {end}" for word in words for end in ("DRUG", "TEST", "DATE", "BODY")]
        finish_run(
            *classes, *lexical, text=f"{words[0]} Stable.", drafts=dict.fromkeys(lexical, "甲")
        )
        for word in words:
            answer(user, f"{word} done", "乙", draft="甲")
            answer(user, f"{word} DATE", "乙DATE")
            inspection.approve(decision_ids=[answer(user, f"{word} DRUG", "乙DRUG").pk], user=user)
        extend_patterns(user=user)
        names = "class lexical inspection inspect_lexical clusters variants pretranslation twice"
        paths = [reverse(f"queues:{name}") for name in [*names.split(), "patterns", "reports"]]
        pk = item(f"{words[0]} BODY").pk
        paths += [reverse(f"queues:{name}", args=[pk]) for name in ("details", "samples")]
        counts = {}
        for index, path in enumerate(paths):
            client.get(path)
            with CaptureQueriesContext(connection) as queries:
                assert client.get(path).status_code == 200
            counts[index] = len(queries)
        with CaptureQueriesContext(connection) as queries:
            posted = {"outcome": "translated", "chinese": "乙BODY"}
            assert client.post(reverse("queues:class_decide", args=[pk]), posted).status_code == 200
        return counts, len(queries)

    assert count_queries(["aa", "ab"]) == count_queries([f"b{letter}" for letter in "abcdef"])


@pytest.mark.parametrize(
    ("name", "allowed"),
    [
        ("class", {"resident"}),
        ("lexical", {"visiting_staff"}),
        ("inspection", {"admin"}),
        ("pretranslation", {"admin"}),
        ("clusters", {"resident", "visiting_staff", "admin"}),
        ("reports", {"visiting_staff", "admin"}),
    ],
)
def test_empty_pages_open_for_their_roles_alone(name, allowed, make_user, client_for):
    statuses = {
        role: client_for(make_user(role, role)).get(reverse(f"queues:{name}")).status_code
        for role in Role.values
    }

    assert statuses == {role: 200 if role in allowed else 403 for role in Role.values}


@pytest.mark.parametrize(
    ("posted", "reason"),
    [
        ({"outcome": "translated", "chinese": "接受"}, "lacks 手術"),
        ({"outcome": "translated", "chinese": "SURGERY" + "長" * 300}, "at most 300"),
        ({"outcome": "wrong_class"}, "which words"),
        ({"outcome": "approved"}, "could not be read"),
    ],
)
def test_a_bad_answer_is_refused_with_its_reason(posted, reason, resident, client_for):
    finish_run("received SURGERY")
    url = reverse("queues:class_decide", args=[item("received SURGERY").pk])

    response = client_for(resident).post(url, posted, headers=JSON)

    assert response.status_code == 400
    assert reason in response.text
    assert not Decision.objects.exists()


def test_nobody_undoes_a_colleagues_answer(resident, make_user, client_for):
    finish_run("on DATE")
    decision = answer(resident, "on DATE", "在DATE")
    colleague = client_for(make_user("colleague", Role.RESIDENT))

    assert colleague.post(reverse("queues:class_undo", args=[decision.pk])).status_code == 404


def test_a_learned_proposal_shows_its_evidence_in_either_queue(resident, client_for):
    evidence = [("He kept <b>Stable</b>.", "他續用Stable。")]
    for english, chinese in (("kept DRUG", "續用DRUG"), ("he kept", "他續用")):
        services.propose_pattern(
            english=english, chinese=chinese, learned=True, evidence=evidence, count=3
        )

    for name, key in (("details", "kept DRUG"), ("samples", "he kept")):
        html = (
            client_for(resident).get(reverse(f"queues:{name}", args=[item(key).pk])).json()["html"]
        )
        assert "Learned from corrections (3)" in html
        assert "He kept &lt;b&gt;Stable&lt;/b&gt;." in html


def test_table_11_gives_the_papers_accuracy(resident, admin, client_for):
    finish_run(*(f"word{number} a b DRUG" for number in range(500)))
    judged = {"verdict": "wrong", "inspector": admin, "inspected_at": admin.date_joined}
    Decision.objects.bulk_create(
        Decision(
            item=row,
            round=1,
            user=resident,
            outcome="translated" if index < 348 else "ignored",
            **(judged if index < 3 else {}),
        )
        for index, row in enumerate(QueueItem.objects.all())
    )

    table = client_for(admin).get(reverse("queues:report_csv", args=["accuracy"]))

    assert table.content.decode("utf-8-sig").splitlines() == [
        "N-gram,Accept,Wrong,Ignore,Mended,Accuracy (%)",
        "4-gram,348,3,152,0,69.0",
    ]


def test_table_14_time_and_progress(visiting_staff):
    finish_run("a b", "c d", "e f", "g h")
    offered = {"draft": "甲", "draft_source": "google"}
    answer(visiting_staff, "a b", "甲", errors=["style"], seconds=2, **offered)
    answer(visiting_staff, "c d", "乙", errors=["style", "word_sense"], seconds=10, **offered)
    answer(visiting_staff, "e f", "丙", errors=["word_sense"], seconds=9000, **offered)
    answer(visiting_staff, "g h", outcome="skipped", seconds=50)

    assert reports.lexical_unchanged().rows == [("google", 3, 1, 33.33)]
    assert reports.lexical_errors().rows[:2] == [("Word sense", 2, 100.0), ("Style", 1, 50.0)]
    assert [row[1:] for row in reports.time_per_pattern().rows] == [(1, 2.0), (2, 155.0)]
    assert reports.people().rows == [("staff", 3, 3, 0, 0, 0, 5.2, 0, 0)]


def test_an_uploaded_table_is_imported_or_refused_by_row(admin, client_for):
    def upload(rows):
        file = SimpleUploadedFile("p.csv", f"英文,中文\n{rows}".encode("big5"))
        return client_for(admin).post(reverse("queues:import"), {"file": file}, follow=True).text

    assert "p.csv, row 2: The Chinese lacks" in upload("on DATE,在")
    assert "1 added" in upload("on DATE,在DATE")


def test_a_likely_typo_is_offered_and_tied(admin, client_for):
    correct, typo = "under the impression of DIAGNOSIS", "under the impresison of DIAGNOSIS"
    finish_run(correct, typo)
    services.approve_translations(translations={correct: "因DIAGNOSIS"}, user=admin)
    client, url = client_for(admin), reverse("queues:variants")
    assert "<mark>impresison</mark>" in client.get(url).text

    client.post(url, {"english": typo, "correct": correct})

    assert BilingualPattern.objects.get(key=typo).chinese == "因DIAGNOSIS"
    assert item(typo).is_settled


def test_a_patterns_page_shows_what_waits_and_what_a_withdrawal_takes(admin, resident, client_for):
    finish_run("TEST was done", "SURGERY was done")
    services.approve_translations(translations={"TEST was done": "進行TEST"}, user=admin)
    answer(resident, "SURGERY was done", "已施行SURGERY")
    client, patterns = client_for(admin), BilingualPattern.objects.in_bulk(field_name="key")
    page = client.get(reverse("queues:pattern", args=[patterns["SURGERY was done"].pk])).text
    assert "takes this out of Inspection" in page

    correct = patterns["TEST was done"]
    services.tie_variant(english="TEST was doen", correct=correct, user=admin)
    fields = {"withdraw": "", "seen": correct.changed_at.isoformat()}
    page = client.post(reverse("queues:pattern", args=[correct.pk]), fields, follow=True).text
    assert "with the approved patterns that came from it: 1." in page


def test_a_proposal_does_not_pass_the_engines_draft_off_as_todays(resident, client_for):
    finish_run("TEST was done")
    QueueItem.objects.update(engine_draft="進行TEST")
    client = client_for(resident)
    assert 'data-do="right"' in client.get(reverse("queues:class")).text

    services.propose_pattern(english="TEST was done", chinese="已安排TEST")
    page = client.get(reverse("queues:class")).text
    assert ("Drafted now as" in page, 'data-do="right"' in page) == (False, False)


def test_undoing_shows_the_fault_of_the_answer_before(resident, client_for):
    finish_run("because of DIAGNOSIS", "on DATE")
    answer(resident, "because of DIAGNOSIS", "因为DIAGNOSIS")
    last = answer(resident, "on DATE", "在DATE")

    card = client_for(resident).post(reverse("queues:class_undo", args=[last.pk])).json()["html"]

    assert "It has Simplified characters" in card
