"""What becomes of the models that an earlier release stored."""

import shutil

import pytest

from translation.catalogue import building
from translation.catalogue.drafter import current_drafter
from translation.catalogue.versions import add_version, live_version, make_live
from translation.pieces import Pair
from translation.smt.masked.model import SENSES_FILE
from translation.smt.phrase.training import TrainedModel
from translation.smt.training import model_format

OWN_TEXT = [Pair("He had fever.", "他有發燒。")]


@pytest.fixture
def trained_on(monkeypatch):
    """The pairs of each training. Training itself is tested elsewhere."""
    asked = []

    def train(pairs, tagger, folder, progress):
        asked.append(pairs)
        (folder / "moses.ini").write_text("")
        return TrainedModel(folder / "moses.ini", len(pairs), 0, 0)

    monkeypatch.setattr(building, "train_model", train)
    return asked


def live_with(tmp_path, origin, **details):
    version = add_version(folder=tmp_path, origin=origin, details=details, user=None)
    make_live(version=version, user=None)
    return version


def test_a_hospitals_old_model_is_trained_again_on_its_own_text(db, tmp_path, trained_on):
    old = live_with(tmp_path, "tune", **building.keep_base_text(OWN_TEXT, with_starter=False))
    assert building.ensure_starter_model()
    assert trained_on == [OWN_TEXT]
    assert live_version().details["base"] == old.details["base"]
    assert not building.ensure_starter_model()


def test_a_model_that_has_learned_from_releases_is_left_to_retraining(db, tmp_path, trained_on):
    learned = live_with(tmp_path, "learn", entries=40)
    assert not building.ensure_starter_model()
    assert live_version() == learned
    assert building.is_outdated(learned)


def test_a_current_model_of_the_hospitals_stays_live(db, tmp_path, trained_on):
    live_with(tmp_path, "train", format=model_format())
    assert not building.ensure_starter_model()


def test_a_model_without_senses_and_with_old_weights_drafts(drafting_model, small_model, tmp_path):
    folder = shutil.copytree(small_model, tmp_path / "old", ignore=lambda *_: [SENSES_FILE])
    old = live_with(folder, "tune")
    old.weights = {"TranslationModel0": [0.2] * 5}
    old.save()
    assert "發燒" in current_drafter().draft(["He had fever yesterday."])[0].target
