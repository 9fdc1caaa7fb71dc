"""Training the built-in engine's model from translated sentences."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from language.slots import SlotClass
from language.syntax.clauses import parse
from language.syntax.words import THERE_IS
from language.tagger import Tagger
from translation.pieces import Pair
from translation.smt.entries import table_entry
from translation.smt.masked.compounds import merge_compounds
from translation.smt.masked.corpus import masked_pair
from translation.smt.masked.dictionary_filter import DictionaryFilter
from translation.smt.masked.model import save_source_model
from translation.smt.masked.phrase_filter import is_safe
from translation.smt.masked.verbs import verb_entries
from translation.smt.masked.word_order import MARK, MARKED_WHEN_MOVED, Placed, WordOrder
from translation.smt.phrase.alignment import align
from translation.smt.phrase.escaping import Tokens
from translation.smt.phrase.tables import Alignment, Entry
from translation.smt.phrase.training import (
    SentencePair,
    TrainedModel,
    train,
    without_cycle_collection,
)

LONGEST_SENTENCE = 100
LONGEST_PHRASE = 4  # Five gives 0.05 more chrF, for a table that is a quarter larger.
# Fitted by MERT on starter summaries that were held out of training. `medsum tune` starts here.
STARTING_WEIGHTS = {
    "WordPenalty0": (-0.75,),
    "PhrasePenalty0": (0.1,),
    "TranslationModel0": (0.3, 0.24, 0.33, 0.08, 0.25),
    "LexicalReordering0": (0.33, 0.2, 0.28, 0.44, 0.04, 0.4),
    "Distortion0": (0.25,),
    "LM0": (0.57,),
}


@without_cycle_collection()
def train_model(
    pairs: Iterable[Pair],
    tagger: Tagger,
    folder: Path,
    progress: Callable[[float], None] = lambda share: None,
) -> TrainedModel:
    """Write a model into `folder`: Moses's files, the word-order model and the vocabulary."""
    dictionary = _dictionary(tagger)
    words = {source[0] for source, _target in dictionary}
    masked = (merge_compounds(masked_pair(tagger.tag(en), zh, words)) for en, zh in pairs)
    sentences = [
        pair
        for pair in masked
        if 0 < len(pair.source) <= LONGEST_SENTENCE and 0 < len(pair.target) <= 2 * LONGEST_SENTENCE
    ]
    corpus = sentences + [SentencePair(*entry) for entry in dictionary]
    alignments = align(corpus, dictionary)[: len(sentences)]
    progress(0.2)

    word_order, reordered = _in_chinese_order(sentences, alignments)
    progress(0.4)

    vocabulary = set()
    listed = DictionaryFilter(dictionary)

    def keep(source: Tokens, target: Tokens, alignment: Alignment) -> bool:
        # An entry may hold a negation that its English hides, as DNR does.
        safe = (len(source) == 1 and listed.lists(source, target)) or (
            is_safe(source, target, alignment) and listed.allows(source, target)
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
    there = Entry((THERE_IS,), ("有",))
    return sorted({there, *usable, *moved, *verb_entries(usable)})


def _in_chinese_order(
    sentences: Sequence[SentencePair], alignments: Sequence[Alignment]
) -> tuple[WordOrder, list[tuple[SentencePair, Alignment]]]:
    trees = [parse(pair.source) for pair in sentences]
    word_order = WordOrder.learn(trees, alignments)
    return word_order, [
        _reordered(pair, alignment, word_order.arrange(pair.source, tree=tree))
        for pair, alignment, tree in zip(sentences, alignments, trees, strict=True)
    ]


def _reordered(
    pair: SentencePair, alignment: Alignment, order: Sequence[Placed]
) -> tuple[SentencePair, Alignment]:
    new_place = {word.position: new for new, word in enumerate(order)}

    def moved(links: Iterable[tuple[int, int]]) -> Alignment:
        return tuple(sorted((new_place[i], j) for i, j in links))

    source = [word.token for word in order]
    return SentencePair(source, pair.target, moved(pair.links)), moved(alignment)
