from dataclasses import replace

import pytest

from patterns.book import PatternBook
from terminology.starter import starter_tagger
from translation.engines.base import Engine, Request
from translation.pieces import Origin, Piece, Translation
from translation.pipeline.routing import Router

ENGLISH, RIGHT = "He had no fever.", "他沒有發燒。"


class Fixed(Engine):
    model = "fixed"

    def __init__(self, name, chinese, confidence):
        self.name, self.is_generative = name, name == "model"
        self.translation = Translation((Piece(chinese, Origin.ENGINE),), confidence=confidence)

    def translate_one(self, request):
        return replace(self.translation)


def routed(builtin, model, merit=None):
    engine = Fixed("model", *model)
    engine.merit = merit
    router = Router(engine, PatternBook(), lambda: Fixed("builtin", *builtin), True)
    return router.translate([Request(starter_tagger().tag(ENGLISH))])[0]


@pytest.mark.parametrize(
    ("builtin", "model", "chosen"),
    [
        ((RIGHT, 0.9), ("他無發燒。", 0.9), "builtin"),
        ((RIGHT, 0.6), ("他無發燒。", 0.6), "model"),
        (("他有發燒。", 0.9), (RIGHT, 0.6), "model"),
        ((RIGHT, 0.6), ("他無發燒。", 0.1), "builtin"),
    ],
    ids=["sure", "unsure", "sure but with an error", "the model's is hopeless"],
)
def test_each_sentence_goes_to_whichever_is_likelier_right(builtin, model, chosen):
    assert routed(builtin, model).engine.name == chosen


def test_a_trials_score_counts_towards_confidence():
    assert routed((RIGHT, 0.6), (RIGHT, 0.4), merit=0.8).translation.confidence == pytest.approx(
        0.6
    )


@pytest.mark.parametrize(("confidence", "flags"), [(0.6, ["engines_disagree"]), (0.3, [])])
def test_a_builtin_draft_that_is_not_in_doubt_witnesses_against_the_model(confidence, flags):
    translation = routed((RIGHT, confidence), ("他有發燒。", 0.6)).translation
    assert sorted({flag.check for flag in translation.flags}) == flags
    assert RIGHT in translation.alternatives
