import numpy as np
import pytest
from sacrebleu.metrics import CHRF

from tests.unit.phrase.toy_model import sentence, text, train_toy
from translation.smt.phrase.chrf import chrf, chrf_statistics
from translation.smt.phrase.decoder import Decoder
from translation.smt.phrase.mert import _LONGEST_STEP, Candidates, tune


def test_chrf_agrees_with_sacrebleu():
    found = ["病人最近出現發燒及咳嗽。", "無胸痛", "給予 aspirin 100 mg。", "完全不同的一句話"]
    wanted = ["病人於最近出現咳嗽及發燒。", "否認胸痛。", "給予aspirin 100毫克。", "短句"]
    statistics = np.sum(list(map(chrf_statistics, found, wanted)), axis=0)
    assert chrf(statistics) == pytest.approx(CHRF().corpus_score(found, [wanted]).score)


@pytest.mark.parametrize("seed", range(5))
def test_the_line_search_is_as_good_as_a_fine_grid(seed):
    random = np.random.default_rng(seed)
    pool = [
        {tuple(random.normal(size=3)): [random.random()] for _ in range(random.integers(1, 9))}
        for _ in range(20)
    ]
    candidates = Candidates(pool, lambda sums: sums[..., 0])
    weights, direction = random.normal(size=3), 10 * random.normal(size=3)
    grid = np.linspace(-_LONGEST_STEP, _LONGEST_STEP, 400)
    best_on_grid = max(candidates.score(weights + step * direction) for step in grid)
    step = candidates._best_step(weights, direction)
    assert candidates.score(weights + step * direction) >= best_on_grid - 1e-9


def test_tuning_mends_bad_weights_and_reports_decoded_scores(tmp_path):
    decoder = Decoder.load(train_toy(tmp_path)).with_weights({"Distortion0": (1.3,)})
    sources = [sentence("he has rash today ."), sentence("she denied rash recently .")]
    references = ["他今天有皮疹。", "她最近否認皮疹。"]

    def statistics(number, hypothesis):
        return chrf_statistics(text(hypothesis), references[number])

    tuning = tune(decoder, sources, statistics)
    assert tuning.before < 80
    assert tuning.after == pytest.approx(100)
    assert [text(decoder.with_weights(tuning.weights).decode(s)[0]) for s in sources] == references
    assert tuning.weights["UnknownWordPenalty0"] == (1.0,)
    assert tune(decoder, sources, statistics) == tuning
