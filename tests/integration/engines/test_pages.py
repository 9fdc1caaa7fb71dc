import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from core.models import AuditEvent, Job
from tests.unit.engines.support import chat_server
from translation.catalogue.engines.models import Comparison
from translation.catalogue.engines.registry import chosen_name

TEST_SET = "en,zh\nShe denied fever.,她否認曾經發燒。\nHe had <b>cough</b>.,他有咳嗽。\n"


@pytest.fixture
def post(admin, client_for, django_capture_on_commit_callbacks):
    """Posts as the admin, lets the jobs run, and follows the redirect."""
    client = client_for(admin)

    def send(name, *args, **data):
        with django_capture_on_commit_callbacks(execute=True):
            response = client.post(reverse(f"engines:{name}", args=args), data)
        return client.get(response.url) if response.status_code == 302 else response

    return send


@pytest.fixture
def llm(settings):
    with chat_server(
        lambda asked: "他有發燒。" if "He has" in asked else "她否認曾經發燒。"
    ) as url:
        settings.MEDSUM_LLM_URL, settings.MEDSUM_LLM_MODEL = url, "some-model"
        yield


def upload(content):
    return SimpleUploadedFile("set.csv", content.encode())


def test_only_an_admin_gets_in(clinician, client_for):
    client = client_for(clinician)
    assert client.get(reverse("engines:list")).status_code == 403
    assert client.get(reverse("engines:comparison", args=[1])).status_code == 403
    assert client.post(reverse("engines:choose"), {"engine": "builtin"}).status_code == 403


def test_choosing_an_engine_is_audited_and_checks_its_health(post, llm):
    page = post("choose", engine="llm").text
    assert chosen_name() == "llm"
    assert AuditEvent.objects.get(action="engine.choose").details == {"engine": "llm"}
    assert "Healthy</span>" in page


def test_only_the_engine_in_use_is_checked_on_the_drafting_queue(post, llm):
    post("check", engine="llm")
    post("choose", engine="llm")
    assert [job.queue for job in Job.objects.order_by("pk")] == ["mining", "drafts"]


def test_an_engine_that_is_not_set_up_cannot_be_chosen(post, settings):
    settings.MEDSUM_MOSES_BIN = ""
    response = post("choose", engine="moses")
    assert (response.status_code, chosen_name()) == (400, "builtin")
    assert "MEDSUM_MOSES_BIN" in response.text


def test_a_failed_check_shows_its_cause(post, settings, tmp_path):
    settings.MEDSUM_MOSES_BIN = "moses"
    settings.MEDSUM_MOSES_INI = str(tmp_path / "absent.ini")
    page = post("choose", engine="moses").text
    assert "absent.ini cannot be used" in page
    assert "drafts come from the built-in decoder" in page


def test_a_comparison_scores_each_engine_and_counts_its_fallbacks(post, llm, drafting_model):
    page = post("comparisons", file=upload(TEST_SET), engines=["llm", "builtin"]).text
    comparison = Comparison.objects.get()
    builtin, language_model = comparison.scores
    assert (builtin["fallbacks"], language_model["fallbacks"]) == (0, 1)
    assert language_model["chrf"] > builtin["chrf"] > 0
    assert comparison.drafts[1][0]["text"] == "她否認曾經發燒。"
    assert "He had &lt;b&gt;cough" in page
    assert "fever" not in str(comparison.job.params)


def test_deleting_a_waiting_comparison_cancels_it(post, monkeypatch):
    monkeypatch.setattr("core.jobs._post", lambda job: True)
    assert (
        "Waiting for a worker"
        in post("comparisons", file=upload(TEST_SET), engines=["builtin"]).text
    )
    post("delete_comparison", Comparison.objects.get().pk)
    assert not Comparison.objects.exists()
    assert Job.objects.get().status == Job.Status.CANCELLED


@pytest.mark.parametrize(
    ("content", "engines", "cause"),
    [
        ("en,zh\nFever.,\n", ["builtin"], "set.csv, row 2"),
        ("Fever.,發燒。\n" * 1001, ["builtin"], "limit of 1000 sentences"),
        (TEST_SET, [], "at least one engine"),
        (TEST_SET, ["google"], "no engine called"),
    ],
    ids=["missing Chinese", "too many", "no engine", "unknown engine"],
)
def test_a_bad_comparison_is_refused_and_stores_nothing(post, content, engines, cause):
    response = post("comparisons", file=upload(content), engines=engines)
    assert response.status_code == 400
    assert cause in response.text
    assert not Job.objects.exists()
