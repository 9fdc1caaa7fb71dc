from django.template.loader import render_to_string

from core.models import Job
from translation.catalogue.models import ModelVersion


def test_no_score_is_shown_that_too_few_held_out_sentences_gave(drafting_model, admin, client_for):
    def page(held_out, passed=True):
        trial = {"sentences": 50, "held_out": held_out, "chrf_before": 81.5, "chrf_after": 82.5}
        ModelVersion.objects.update(details={"trial": trial | {"passed": passed}})
        return client_for(admin).get("/learning/models/").text

    assert ("81.50 → 82.50" in page(50), "81.50" in page(2)) == (True, False)
    assert "Too few to judge" not in page(2, passed=False)  # The score is why it is not used.


def test_work_that_waits_behind_a_retraining_says_so_before_its_first_step(db):
    Job.objects.create(kind="learning.study", queue="mining", status=Job.Status.RUNNING)
    waiting = Job.objects.create(kind="terminology.preview", queue="mining")

    html = render_to_string("core/_job.html", {"job": waiting})

    assert "to finish: Learning from released summaries" in html
