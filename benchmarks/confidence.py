"""python -m benchmarks.confidence

Fits the built-in engine's starting weights of confidence on the held-out starter summaries, and
writes them into the source tree. `benchmarks.quality` reports how well they tell bad from good.
"""

import json
import tempfile
from collections.abc import Sequence
from pathlib import Path

from benchmarks.held_out import is_held_out
from language.starter import starter_pairs
from terminology.starter import starter_tagger
from translation.engines.base import Request
from translation.engines.builtin.engine import PhraseEngine
from translation.pieces import Pair
from translation.pipeline.confidence import DOUBTFUL, HOPELESS
from translation.pipeline.result import SentenceDraft
from translation.smt.masked.model import SourceModel
from translation.smt.phrase.chrf import likeness
from translation.smt.phrase.decoder import Decoder
from translation.smt.training import train_model
from translation.smt.trust import PHRASE, WEIGHTS_FILE, Trust

BAD, GOOD = 0.35, 0.65
_INERTIA = 0.1


def engine_in(folder: Path) -> PhraseEngine:
    """Trained without the held-out summaries."""
    pairs = [Pair(pair.en, pair.zh) for pair in starter_pairs() if not is_held_out(pair)]
    trained = train_model(pairs, starter_tagger(), folder)
    decoder = Decoder.load(trained.moses_ini)
    return PhraseEngine(decoder, SourceModel.load(folder), starter_tagger().lexicon, "held out")


def fit(engine: PhraseEngine) -> None:
    pairs = [pair for pair in starter_pairs() if is_held_out(pair)]
    found = [engine.with_evidence(Request(starter_tagger().tag(pair.en))) for pair in pairs]
    scores = [likeness(draft.text, pair.zh) for (draft, _), pair in zip(found, pairs, strict=True)]
    engine.trust[PHRASE] = Trust({}).refitted([each for _, each in found], scores, _INERTIA)
    weights = {kind: trust.weights for kind, trust in engine.trust.items()}
    WEIGHTS_FILE.write_text(json.dumps(weights, indent=1) + "\n", "utf-8")


def report(name: str, drafts: Sequence[SentenceDraft], references: Sequence[str]) -> None:
    scores = list(map(likeness, [draft.target for draft in drafts], references))
    for group, low, high in (("bad", -1, BAD), ("middling", BAD, GOOD), ("good", GOOD, 2)):
        checks = [
            {flag.check for flag in draft.flags}
            for draft, score in zip(drafts, scores, strict=True)
            if low <= score < high
        ]
        doubted = sum(bool(each & {DOUBTFUL, HOPELESS}) for each in checks)
        print(
            f"{name}, {len(checks)} {group} drafts: {sum(map(bool, checks))} flagged, "
            f"{doubted} by confidence, {sum(HOPELESS in each for each in checks)} hopeless"
        )


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        fit(engine_in(Path(folder)))


if __name__ == "__main__":
    main()
