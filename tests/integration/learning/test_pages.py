from translation.catalogue.models import ModelVersion


def test_no_score_is_shown_that_too_few_held_out_sentences_gave(drafting_model, admin, client_for):
    def page(held_out):
        trial = {"sentences": 50, "held_out": held_out, "chrf_before": 81.5, "chrf_after": 82.5}
        ModelVersion.objects.update(details={"trial": trial})
        return client_for(admin).get("/learning/models/").text

    assert ("81.50 → 82.50" in page(50), "81.50" in page(2)) == (True, False)
