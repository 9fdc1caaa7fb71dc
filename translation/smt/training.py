"""Training the built-in engine's model from translated sentences."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from language.syntax.network import network
from language.syntax.sentence import read_together
from language.tagger import Tagger
from translation.pieces import Pair
from translation.smt.aligned import (
    alignments_of,
    dictionary_of,
    in_chinese_order,
    is_usable,
    renderings,
)
from translation.smt.masked.compounds import merge_compounds
from translation.smt.masked.corpus import MaskedPair, masked_pair
from translation.smt.masked.dictionary_filter import DictionaryFilter
from translation.smt.masked.marks import marked_tokens, unmoved
from translation.smt.masked.model import save_source_model
from translation.smt.masked.phrase_filter import PhraseFilter
from translation.smt.masked.senses import Senses
from translation.smt.phrase.escaping import Tokens
from translation.smt.phrase.tables import Alignment
from translation.smt.phrase.training import (
    SentencePair,
    TrainedModel,
    train,
    without_cycle_collection,
)

_MARKS = 2  # Rises when a change to the masking or the marks outdates the stored models.
LONGEST_PHRASE = 4
_READ_TOGETHER = 4000
# Fitted to chrF on sentences that were held out of training. `medsum tune` starts here.
STARTING_WEIGHTS = {
    "WordPenalty0": (-0.75,),
    "PhrasePenalty0": (0.07,),
    "TranslationModel0": (0.33, 0.18, 0.38, 0.08, 0.22, 0.1),
    "LexicalReordering0": (0.34, 0.19, 0.27, 0.44, 0.0, 0.39),
    "Distortion0": (0.23,),
    "LM0": (0.63,),
}


def model_format() -> str:
    """A model of another format is worth training again."""
    return f"{_MARKS}-{network().name}"


@without_cycle_collection()
@threadpool_limits.wrap(limits=1)
def train_model(
    pairs: Iterable[Pair],
    tagger: Tagger,
    folder: Path,
    progress: Callable[[float], None] = lambda share: None,
) -> TrainedModel:
    """Write a model into `folder`: Moses's files, the words' senses and the vocabulary."""
    dictionary = dictionary_of(tagger.lexicon)
    prepared = list(_prepared(pairs, tagger))
    sentences = [pair for pair, _states in prepared]
    progress(0.3)
    alignments = alignments_of(sentences, dictionary) if sentences else []
    progress(0.5)
    senses = _senses(sentences, alignments, [states for _pair, states in prepared])
    del prepared
    progress(0.6)

    vocabulary = set()
    listed = DictionaryFilter(dictionary)
    sound = PhraseFilter(listed.negations)

    def keep(source: Tokens, target: Tokens, alignment: Alignment) -> bool:
        # An entry may hold a negation that its English hides, as DNR does.
        safe = (len(source) == 1 and listed.lists(source, target)) or (
            sound.is_safe(source, target, alignment) and listed.allows(source, target)
        )
        if safe and len(source) == 1:
            vocabulary.add(source[0])
        return safe

    trained = train(
        [SentencePair(pair.source, pair.target, pair.links) for pair in sentences],
        folder,
        alignments=alignments,
        dictionary=dictionary,
        keep=keep,
        weights=STARTING_WEIGHTS,
        max_phrase_length=LONGEST_PHRASE,
        progress=lambda share: progress(0.6 + 0.4 * share),
    )
    save_source_model(folder, senses, vocabulary)
    return trained


def _prepared(pairs: Iterable[Pair], tagger: Tagger) -> Iterator[tuple[MaskedPair, np.ndarray]]:
    """Each pair as the decoder would get it, with the network's state for each source token."""
    pairs = iter(pairs)
    while batch := list(islice(pairs, _READ_TOGETHER)):
        sentences = [tagger.tag(pair.en) for pair in batch]
        read_together([analysis.syntax for analysis in sentences])
        for analysis, (_english, chinese) in zip(sentences, batch, strict=True):
            syntax, tokens = analysis.syntax, marked_tokens(analysis)
            pair = masked_pair(syntax.words, tokens, chinese)
            if is_usable(pair := merge_compounds(pair, syntax)):
                pair = in_chinese_order(pair, tokens, analysis)
                states = syntax.reading.states[[origin[0] for origin in pair.origins]]
                yield pair, states.astype(np.float16)


def _senses(
    sentences: Sequence[MaskedPair], alignments: Sequence[Alignment], states: list[np.ndarray]
) -> Senses:
    words = (
        (unmoved(token), characters)
        for pair, links in zip(sentences, alignments, strict=True)
        for token, characters in zip(
            pair.source, renderings(len(pair.source), pair.target, links), strict=True
        )
    )
    examples = ((token, row, characters) for row, (token, characters) in enumerate(words))
    return Senses.learn(examples, np.concatenate(states or [np.zeros((0, 0))]))
