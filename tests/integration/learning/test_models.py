import io
import json

import pytest
from django.core.management import CommandError, call_command
from django.urls import reverse

from core.errors import UserError
from core.models import StoredFile
from tests.integration.learning.clinic import draft_of, running_jobs
from translation.catalogue import building as services
from translation.catalogue.models import ModelVersion
from translation.catalogue.versions import add_version, live_version, make_live, model_folder
from translation.learning import jobs
from translation.learning.models import MemoryEntry
from translation.learning.reports import describe_trial
from translation.learning.services import improving, remembering
from translation.learning.tmx import Unit

BAD_WEIGHTS = {"WordPenalty0": [-4.0], "LM0": [0.01]}


@pytest.fixture
def live(drafting_model):
    """Retraining starts from a small base text."""
    drafting_model.details = services.keep_base_text(services.starter_text()[:150], False)
    drafting_model.save()
    return drafting_model


def run(*arguments):
    out = io.StringIO()
    call_command(*arguments, "--json", stdout=out, stderr=io.StringIO())
    return json.loads(out.getvalue())


def remember(pairs):
    entries = remembering.prepare_import([Unit(*pair) for pair in pairs])
    remembering.import_entries(entries=entries, source="test", approved=True, user=None)


def variant_of(version, weights):
    return ModelVersion.objects.create(
        archive=version.archive, weights=weights, origin="tune", details=dict(version.details)
    )


def test_learn_retrains_on_the_hospitals_wording_and_keeps_a_rollback(
    live, admin, tmp_path, monkeypatch
):
    monkeypatch.setattr(improving, "FEWEST_TO_JUDGE", 10)
    path = tmp_path / "approved.jsonl"
    rows = [
        {"en": f"Fever abated on day {day}.", "zh": f"發燒於第{day}天趨緩（隔壁床阿嬤說的）。"}
        for day in range(2, 30)
    ]
    path.write_text("\n".join(map(json.dumps, rows)))
    result = run("learn", str(path))
    assert result["imported"] == {"added": 28, "held": 0, "known": 0}
    assert result["model"]["live"]
    assert result["model"]["chrf_after"] > result["model"]["chrf_before"]
    drafted = draft_of("The cough abated.")
    assert (drafted.engine, drafted.model) == ("builtin", result["model"]["name"])
    assert "趨緩" in drafted.target
    assert "阿嬤" not in drafted.target
    assert run("learn", str(path))["model"] is None

    assert not improving.retraining_is_due(200)
    assert "learned" in describe_trial(live_version())

    learned = live_version()
    folder = model_folder(learned)
    improving.roll_back(version=live, user=admin)
    with running_jobs():
        entry = MemoryEntry.objects.filter(learned_after__isnull=False).earliest("pk")
        remembering.withdraw_entry(entry=entry, user=admin)
        monkeypatch.setattr(improving, "pairs_between_retrainings", lambda: 0)
        remember([("Cough abated.", "咳嗽趨緩。"), ("Pain abated.", "疼痛趨緩。")])
        jobs.start_study(user=None)
    assert list(ModelVersion.objects.all()) == [live_version()] == [live]
    assert not folder.exists()


def test_a_worse_model_does_not_go_live_and_cannot_be_chosen(live, admin):
    worse = variant_of(live, BAD_WEIGHTS)
    trial = improving.adopt_if_no_worse(candidate=worse, held_out=[], user=None)
    assert trial.chrf_after < trial.chrf_before
    assert live_version() == live
    with pytest.raises(UserError, match="worse"):
        improving.roll_back(version=worse, user=admin)


@pytest.mark.parametrize(("known", "step"), [(300, 100), (8000, 800), (900_000, 5000)])
def test_retraining_grows_rarer_as_the_memory_grows(live, known, step):
    ModelVersion.objects.create(archive=live.archive, origin="learn", details={"entries": known})
    assert improving.pairs_between_retrainings() == step


def test_old_versions_go_with_their_files_but_never_the_live_one(live, tmp_path, monkeypatch):
    monkeypatch.setattr(improving, "FEWEST_TO_JUDGE", 5)
    monkeypatch.setattr(improving, "VERSIONS_KEPT", 1)

    def stored(text):
        (tmp_path / "moses.ini").write_text(text)
        return add_version(folder=tmp_path, origin="tune", details={}, user=None)

    old = stored("old")
    old_copy = model_folder(old)
    chosen = variant_of(live, {})
    make_live(version=chosen, user=None)
    variant_of(live, {})
    worse = variant_of(live, BAD_WEIGHTS)

    improving.adopt_if_no_worse(candidate=worse, held_out=[], user=None)

    assert set(ModelVersion.objects.all()) == {live, chosen, worse}
    assert not StoredFile.objects.filter(pk=old.archive_id).exists()
    assert draft_of("He had fever.").model == chosen.name
    model_folder(stored("new"))
    assert not old_copy.exists()
    assert (model_folder(live) / "moses.ini").exists()


def test_better_chrf_does_not_excuse_more_errors():
    assert improving.Trial("a", 50, 50, 60, 60, 2, 2).passed
    assert not improving.Trial("a", 50, 50, 60, 59.9, 2, 2).passed
    assert improving.Trial("a", 1, 50, 60, 59.9, 2, 2).passed
    assert not improving.Trial("a", 1, 50, 60, 59, 2, 2).passed
    assert not improving.Trial("a", 50, 50, 60, 65, 2, 3).passed


def test_an_admin_rolls_back(live, admin, clinician, client_for):
    newer = variant_of(live, {})
    improving.roll_back(version=newer, user=admin)
    url = reverse("learning:roll_back", args=[live.pk])
    assert client_for(clinician).post(url).status_code == 403
    assert draft_of("He had fever.").model == newer.name
    client_for(admin).post(url)
    assert draft_of("He had fever.").model == live.name


@pytest.mark.parametrize("engine", ["builtin", pytest.param("moses", marks=pytest.mark.processes)])
def test_tuning_mends_bad_weights(live, engine, settings, monkeypatch):
    if engine == "moses" and not settings.MEDSUM_MOSES_BIN:
        pytest.skip("Set MEDSUM_MOSES_BIN to tune with a real Moses.")
    with pytest.raises(CommandError, match="held-out"):
        run("tune", "--engine", engine)
    live.weights = BAD_WEIGHTS
    live.save()
    monkeypatch.setattr(improving, "FEWEST_TO_JUDGE", 10)
    remember([pair for pair in services.starter_text() if len(pair.en) < 45][:160])
    model = run("tune", "--engine", engine)["model"]
    assert model["chrf_after"] > model["chrf_before"]
    assert live_version().name == model["name"]
    assert live_version().archive_id == live.archive_id
