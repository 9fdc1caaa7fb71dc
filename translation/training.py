"""Training the built-in engine's model from translated sentences."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from terminology.slots import SlotClass
from terminology.tagger import Tagger
from translation.engines.base import Pair
from translation.engines.phrase_based import table_entry
from translation.masked.compounds import merge_compounds
from translation.masked.corpus import masked_pair
from translation.masked.grammar import carries_meaning
from translation.masked.model import save_source_model
from translation.masked.phrase_filter import is_safe
from translation.masked.word_order import MARK, MARKED_WHEN_MOVED, Placed, WordOrder
from translation.phrase.alignment import align
from translation.phrase.escaping import Tokens
from translation.phrase.tables import Alignment, Entry
from translation.phrase.training import SentencePair, TrainedModel, train

LONGEST_SENTENCE = 100
LONGEST_PHRASE = 5
# Fitted by MERT on starter summaries that were held out of training. `medsum tune` starts here.
STARTING_WEIGHTS = {
    "WordPenalty0": (-0.89,),
    "PhrasePenalty0": (0.1,),
    "TranslationModel0": (0.31, 0.27, 0.23, 0.07, 0.26),
    "LexicalReordering0": (0.38, 0.33, 0.26, 0.34, 0.06, 0.38),
    "Distortion0": (0.23,),
    "LM0": (0.53,),
}


def train_model(
    pairs: Iterable[Pair],
    tagger: Tagger,
    folder: Path,
    progress: Callable[[float], None] = lambda share: None,
) -> TrainedModel:
    """Write a model into `folder`: Moses's files, the word-order model and the vocabulary."""
    masked = (merge_compounds(masked_pair(tagger.tag(pair.en), pair.zh)) for pair in pairs)
    sentences = [
        pair
        for pair in masked
        if 0 < len(pair.source) <= LONGEST_SENTENCE and 0 < len(pair.target) <= 2 * LONGEST_SENTENCE
    ]
    dictionary = _dictionary(tagger)
    corpus = sentences + [SentencePair(*entry) for entry in dictionary]
    alignments = align(corpus, dictionary)[: len(sentences)]
    progress(0.2)

    sources = [pair.source for pair in sentences]
    word_order = WordOrder.learn(sources, alignments)
    reordered = [
        _reordered(pair, alignment, word_order.arrange(pair.source))
        for pair, alignment in zip(sentences, alignments, strict=True)
    ]
    progress(0.4)

    vocabulary = set()
    # "food" is 食物: half of a dictionary word is a slip of the alignment.
    halves = {(source, (half,)) for source, target in dictionary for half in target}
    halves.difference_update(dictionary)

    def keep(source: Tokens, target: Tokens, alignment: Alignment) -> bool:
        safe = is_safe(source, target, alignment) and not (
            len(target) == 1 and (source, target) in halves and carries_meaning(source[0])
        )
        if safe and len(source) == 1:
            vocabulary.add(source[0])
        return safe

    trained = train(
        [pair for pair, _alignment in reordered],
        folder,
        alignments=[alignment for _pair, alignment in reordered],
        dictionary=dictionary,
        keep=keep,
        weights=STARTING_WEIGHTS,
        max_phrase_length=LONGEST_PHRASE,
        progress=lambda share: progress(0.4 + 0.6 * share),
    )
    save_source_model(folder, word_order, vocabulary)
    return trained


def _dictionary(tagger: Tagger) -> list[Entry]:
    entries = (
        table_entry(Pair(entry.english, entry.chinese))
        for entry in tagger.lexicon.entries()
        if entry.slot_class == SlotClass.WORD and entry.chinese and entry.is_vouched_for
    )
    usable = {entry for entry in entries if entry.source and entry.target}
    moved = {
        Entry((source[0] + MARK, *source[1:]), target)
        for source, target in usable
        if source[0] in MARKED_WHEN_MOVED and len(source) > 1
    }
    return sorted(usable | moved)


def _reordered(
    pair: SentencePair, alignment: Alignment, order: Sequence[Placed]
) -> tuple[SentencePair, Alignment]:
    new_place = {word.position: new for new, word in enumerate(order)}

    def moved(links: Iterable[tuple[int, int]]) -> Alignment:
        return tuple(sorted((new_place[i], j) for i, j in links))

    source = [word.token for word in order]
    return SentencePair(source, pair.target, moved(pair.links)), moved(alignment)
