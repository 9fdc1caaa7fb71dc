"""Getting a model, with stand-ins for the hub and for the model's process."""

import io
import json
from pathlib import Path
from types import SimpleNamespace

import pytest
from django.core.management import CommandError, call_command
from django.urls import reverse

from language.starter import starter_pairs
from translation.catalogue.drafter import current_drafter
from translation.catalogue.engines import registry, trial
from translation.catalogue.engines.models import OpenModel
from translation.drafts.services import submit_text
from translation.engines.generative import Reply
from translation.engines.neural.offers import DEFAULT, OFFERS
from translation.pieces import Pair
from translation.pipeline import routing

pytestmark = pytest.mark.usefixtures("drafting_model")
huggingface_hub = pytest.importorskip("huggingface_hub", reason="needs the gguf extra")
CASES = trial.shipped_cases()
REFERENCES = {case.en: case.zh for case in CASES}


@pytest.fixture(autouse=True)
def model(monkeypatch, settings, tmp_path):
    """It replays the references, until a test gives it another `answer`."""
    state = SimpleNamespace(
        answer=lambda english: REFERENCES.get(english, "他有發燒。"), fetched=[]
    )

    class Process:
        def __init__(self, options):
            self.options = options

        def generate(self, prompt, sentence, tokens):
            return Reply(state.answer(sentence), True)

        load = close = lambda self: None

    def fetch(repository, name, revision, local_dir, tqdm_class):
        state.fetched.append((repository, name, revision))
        tqdm_class(total=1).update(1)
        Path(local_dir, name).touch()

    def describe(repository, revision):
        return SimpleNamespace(sha=revision, siblings=[])

    monkeypatch.setattr(registry, "ModelProcess", Process)
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", fetch)
    monkeypatch.setattr(huggingface_hub, "model_info", describe)
    monkeypatch.setattr(trial, "shipped_cases", lambda: CASES[:18])
    monkeypatch.setattr("translation.catalogue.engines.getting.FOLDER", f"engines-{tmp_path.name}")
    return state


def get_model(*arguments):
    output = io.StringIO()
    call_command("get_model", *arguments, "--json", stdout=output, stderr=io.StringIO())
    return json.loads(output.getvalue())


def test_a_better_model_goes_live_and_is_not_downloaded_twice(model):
    result = get_model()
    offer, (ours, builtin) = OFFERS[DEFAULT], result["engines"]
    assert model.fetched == [(offer.repository, offer.file, offer.revision)]
    assert ours["chrf"] > builtin["chrf"] + 20
    assert (result["live"], registry.get_engine().model) == (True, DEFAULT)
    get_model()
    assert len(model.fetched) == 1


def test_a_model_that_makes_things_up_loses_and_can_be_forced(model):
    model.answer = lambda english: "病人於3月5日因肺炎接受手術。"
    result = get_model()
    assert (result["verdict"], registry.chosen_name()) == (trial.MOSTLY_REFUSED, "builtin")
    get_model("--force")
    [draft] = current_drafter().draft([CASES[1].en])
    assert (draft.engine, "肺炎" in draft.target) == ("builtin", False)
    assert draft.translation.refused[0].text == model.answer("")


@pytest.mark.parametrize(
    ("chrf", "harmful", "verdict"),
    [(60, 1, trial.BETTER), (60, 2, trial.MORE_HARM), (40.5, 0, trial.NO_HIGHER)],
)
def test_a_model_must_be_better_and_no_more_harmful_than_every_rival(chrf, harmful, verdict):
    rivals = [{"chrf": 30, "harmful": 1}, {"chrf": 40, "harmful": 3}]
    assert trial._verdict({"chrf": chrf, "harmful": harmful}, rivals) == verdict


def test_the_hospitals_own_sentences_judge_once_there_are_enough(monkeypatch):
    monkeypatch.setattr(trial, "ENOUGH_RELEASED", 2)
    pairs = [Pair("He has a cough.", "他有咳嗽。"), Pair("He has a rash.", "他有皮疹。")]
    monkeypatch.setattr(trial, "_released_pairs", lambda: pairs)
    result = get_model()
    assert (result["is_own_text"], result["sentences"], result["hazards"] > 0) == (True, 2, True)
    assert "cough" not in json.dumps(OpenModel.objects.get().trial)


@pytest.mark.parametrize(("sure_from", "engine"), [(0, "builtin"), (1.1, "neural")])
def test_the_model_is_asked_only_where_the_builtin_draft_is_unsure(monkeypatch, sure_from, engine):
    get_model()
    monkeypatch.setattr(routing, "SURE_FROM", sure_from)
    assert current_drafter().draft(["He had fever."])[0].engine == engine
    assert current_drafter("neural").draft(["He had fever."])[0].engine == "neural"


@pytest.mark.parametrize("name", ["no-such-model", "../../x y", "x" * 5000, ""])
def test_an_unknown_name_lists_the_offers(name):
    with pytest.raises(CommandError, match="gemma-4-e2b"):
        get_model(name)


def test_a_failed_download_names_its_cause_and_changes_nothing(monkeypatch):
    def refuse(*_, **__):
        raise OSError("403 Forbidden.")

    monkeypatch.setattr(huggingface_hub, "model_info", refuse)
    with pytest.raises(CommandError, match=r"403 Forbidden.*closed network"):
        get_model()
    assert not OpenModel.objects.exists()


def test_the_page_gets_a_folder_and_says_when_its_drafts_fall_back(
    model, admin, clinician, client_for, tmp_path, django_capture_on_commit_callbacks
):
    (tmp_path / "own.gguf").touch()
    client = client_for(admin)
    with django_capture_on_commit_callbacks(execute=True):
        client.post(reverse("engines:models"), {"model": str(tmp_path)})
    assert trial.BETTER in client.get(reverse("engines:models")).text
    assert "Healthy" in client.get(reverse("engines:list")).text

    model.answer = lambda english: "OK"
    with django_capture_on_commit_callbacks(execute=True):
        submit_text(text=" ".join(case.en for case in CASES[:4]), user=clinician)
    page = client.get(reverse("engines:list")).text
    assert ("Healthy" in page, "fell back" in page) == (False, True)

    remove = reverse("engines:model", args=[OpenModel.objects.get().pk])
    assert client.post(remove, {"remove": ""}).status_code == 409
    client.post(reverse("engines:choose"), {"engine": "builtin"})
    client.post(remove, {"remove": ""})
    assert (OpenModel.objects.count(), (tmp_path / "own.gguf").exists()) == (0, True)


def test_the_trials_references_are_harmless_and_in_no_training_text():
    assert [case.en for case in CASES if case.is_harmed_by(case.zh)] == []
    assert REFERENCES.keys().isdisjoint(pair.en for pair in starter_pairs())
