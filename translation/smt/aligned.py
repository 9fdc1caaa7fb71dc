"""Translated sentences, masked and aligned word by word: what every model is trained from."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from language.analysis import Analysis
from language.lexicon import Lexicon
from language.slots import SlotClass
from language.syntax.words import THERE_IS
from translation.pieces import Pair
from translation.smt.entries import table_entry
from translation.smt.masked.corpus import MaskedPair
from translation.smt.masked.marks import VERB_MARK, marked_entries
from translation.smt.masked.word_order import with_move_mark, word_order
from translation.smt.phrase.alignment import SentencePair, align
from translation.smt.phrase.tables import Alignment, Entry

LONGEST_SENTENCE = 100
_LOOSE_REACH = 2


def dictionary_of(lexicon: Lexicon) -> list[Entry]:
    entries = (
        table_entry(Pair(entry.english, entry.chinese))
        for entry in lexicon.entries()
        if entry.slot_class == SlotClass.WORD and entry.chinese and entry.is_vouched_for
    )
    usable = sorted({entry for entry in entries if entry.source and entry.target})
    return sorted({Entry((THERE_IS,), ("有",)), *marked_entries(usable)})


def is_usable(pair: MaskedPair) -> bool:
    return 0 < len(pair.source) <= LONGEST_SENTENCE and 0 < len(pair.target) <= 2 * LONGEST_SENTENCE


def in_chinese_order(pair: MaskedPair, tokens: Sequence[str], analysis: Analysis) -> MaskedPair:
    """`tokens` are those of the sentence's words, from which the pair was made."""
    order = word_order().order(tokens, analysis, [span for span in pair.origins if len(span) > 1])
    made_from = defaultdict(list)
    for row, origin in enumerate(pair.origins):
        made_from[origin[0]].append(row)
    source: list[str] = []
    origins, new_place = [], {}
    for at in order.positions:
        for row in made_from.pop(at, ()):
            new_place[row] = len(source)
            source.append(with_move_mark(pair.source[row], at, order))
            origins.append(pair.origins[row])
        if at in order.joints:
            source.append(order.joints[at])
            origins.append(range(at, at + 1))
    links = [(new_place[row], column) for row, column in pair.links]
    return MaskedPair(source, pair.target, links, origins)


def alignments_of(pairs: Sequence[MaskedPair], dictionary: Iterable[Entry]) -> list[Alignment]:
    """Without their marks, so that a rare verb gains from its noun."""
    entries = sorted({Entry(_plain(source), target) for source, target in dictionary})
    corpus = [SentencePair(_plain(each.source), each.target, each.links) for each in pairs]
    return align(corpus + [SentencePair(*entry) for entry in entries], entries)[: len(pairs)]


def _plain(tokens: Sequence[str]) -> tuple[str, ...]:
    return tuple([token.removesuffix(VERB_MARK) for token in tokens])


def renderings(length: int, target: Sequence[str], alignment: Alignment) -> list[set[str]]:
    """For each source token, its characters and the unlinked ones beside them."""
    linked = {column for _row, column in alignment}
    found: list[set[str]] = [set() for _ in range(length)]
    for row, column in alignment:
        found[row].add(target[column])
        for step in (-1, 1):
            for beside in range(column + step, column + step * (_LOOSE_REACH + 1), step):
                if beside in linked or not 0 <= beside < len(target):
                    break
                found[row].add(target[beside])
    return found
