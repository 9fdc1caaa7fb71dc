"""Training a phrase-based model, in Moses's file formats, from tokenised parallel text."""

import gc
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from core.errors import InputError
from language.i18n import gettext as _
from translation.smt.phrase.alignment import SentencePair, align
from translation.smt.phrase.config import Feature, ModelConfig, Weights
from translation.smt.phrase.estimation import SCORE_COUNT, PhraseCounts, PhraseFilter
from translation.smt.phrase.extraction import AlignedText, Text, extract
from translation.smt.phrase.kneser_ney import arpa_lines
from translation.smt.phrase.tables import Alignment, Entry

__all__ = ["Entry", "SentencePair", "TrainedModel", "train"]


LONGEST_SOURCE, LONGEST_TARGET = 100, 200  # Longer pairs align badly and slowly.
DEFAULT_WEIGHTS: Weights = {
    "UnknownWordPenalty0": (1.0,),
    "WordPenalty0": (-0.8,),
    "PhrasePenalty0": (0.1,),
    "TranslationModel0": (0.4, 0.2, 0.3, 0.1, 0.25, 0.1),
    "LexicalReordering0": (0.3,) * 6,
    "Distortion0": (0.2,),
    "LM0": (0.5,),
}


class TrainedModel(NamedTuple):
    moses_ini: Path
    sentence_pairs: int
    skipped_pairs: int  # Empty on one side, or too long.
    phrase_pairs: int


@contextmanager
def without_cycle_collection() -> Iterator[None]:
    """Training makes millions of tuples and no cycles, and the collector would scan them often."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@without_cycle_collection()
def train(
    pairs: Iterable[SentencePair],
    folder: Path,
    *,
    alignments: Sequence[Alignment] | None = None,
    dictionary: Iterable[Entry] = (),
    keep: PhraseFilter | None = None,
    extra_text: Iterable[Sequence[str]] = (),
    weights: Weights | None = None,
    max_phrase_length: int = 6,
    order: int = 5,
    progress: Callable[[float], None] = lambda done: None,
) -> TrainedModel:
    """Write a model into `folder`. The same input always gives the same bytes.

    `alignments`, one for each pair, save aligning the pairs again.
    `dictionary` guides the alignment, and enters the phrase table and the language model. `keep`
    is asked about every phrase pair, with positions counted from the start of the phrase.
    `extra_text` is more target sentences for the language model. `progress` is told the share done.
    """
    given = [SentencePair(*pair) for pair in pairs]
    sentences = [pair for pair in given if _is_usable(pair.source, pair.target)]
    if not sentences:
        raise InputError(_("There are no usable sentence pairs to train on."))
    distinct = dict.fromkeys((tuple(source), tuple(target)) for source, target in dictionary)
    entries = [Entry(*entry) for entry in distinct if _is_usable(*entry)]

    corpus = sentences + [SentencePair(*entry) for entry in entries]
    if alignments is None:
        alignments = align(corpus, entries)
    else:
        ready = zip(given, alignments, strict=True)
        alignments = [links for pair, links in ready if _is_usable(pair.source, pair.target)]
        alignments += align(corpus[len(sentences) :], entries) if entries else []
    progress(0.3)

    text = AlignedText(
        Text([pair.source for pair in corpus]), Text([pair.target for pair in corpus]), alignments
    )
    counts = PhraseCounts(text, extract(text, max_phrase_length, len(sentences)), len(sentences))
    if keep:
        counts.keep_only(keep)
    progress(0.5)

    folder.mkdir(parents=True, exist_ok=True)
    lines = sorted(counts.lines())
    _write(folder / "phrase-table.txt", (phrase for phrase, _reordering in lines))
    _write(folder / "reordering-table.txt", (reordering for _phrase, reordering in lines))
    _write(folder / "patterns.txt", ())
    progress(0.8)
    pair_count = len(lines)
    del text, counts, lines

    chinese = [*(pair.target for pair in sentences), *(line for line in extra_text if all(line))]
    # A repeated sentence would distort the discounts, which are estimated from rare n-grams.
    arpa = arpa_lines(
        dict.fromkeys(map(tuple, chinese)),
        dict.fromkeys(tuple(entry.target) for entry in entries),
        order,
    )
    _write(folder / "language-model.arpa", arpa)
    _write(folder / "moses.ini", [_config(folder, order).with_weights(weights or {}).text()])
    progress(1.0)
    return TrainedModel(
        folder / "moses.ini", len(sentences), len(given) - len(sentences), pair_count
    )


def _is_usable(source: Sequence[str], target: Sequence[str]) -> bool:
    fits = 0 < len(source) <= LONGEST_SOURCE and 0 < len(target) <= LONGEST_TARGET
    return fits and all(source) and all(target)


def _write(path: Path, lines: Iterable[str]) -> None:
    with path.open("w", encoding="utf-8", newline="\n") as file:
        file.writelines(lines)


def _config(folder: Path, order: int) -> ModelConfig:
    factors = {"input-factor": "0", "output-factor": "0"}
    phrases = {"num-features": str(SCORE_COUNT), "path": "phrase-table.txt", **factors}
    reordering = {
        "num-features": "6",
        "type": "wbe-msd-bidirectional-fe-allff",
        "path": "reordering-table.txt",
        **factors,
    }
    language = {"factor": "0", "path": "language-model.arpa", "order": str(order)}
    features = (
        Feature("UnknownWordPenalty", "UnknownWordPenalty0", {}),
        Feature("WordPenalty", "WordPenalty0", {}),
        Feature("PhrasePenalty", "PhrasePenalty0", {}),
        Feature("PhraseDictionaryMemory", "TranslationModel0", phrases),
        Feature("LexicalReordering", "LexicalReordering0", reordering),
        Feature("Distortion", "Distortion0", {}),
        Feature("KENLM", "LM0", language),
    )
    sections = {
        "input-factors": ["0"],
        "mapping": ["0 T 0"],
        "distortion-limit": ["4"],
        "stack": ["10"],
    }
    config = ModelConfig(folder, features, DEFAULT_WEIGHTS, sections)
    return config.with_pattern_table("patterns.txt")
