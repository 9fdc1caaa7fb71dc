"""What the network is to learn of each starter sentence: its parse, order and Chinese."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from statistics import median
from typing import NamedTuple

from benchmarks.syntax_model.teacher import Parsed, taught
from language.analysis import Analysis
from language.lexicon import Lexicon
from language.syntax.network import Reading
from language.syntax.stretches import LONGEST_STRETCH
from translation.smt.aligned import alignments_of, dictionary_of, is_usable, renderings
from translation.smt.masked.compounds import merge_compounds
from translation.smt.masked.corpus import MaskedPair, masked_pair
from translation.smt.masked.families import Families
from translation.smt.masked.marks import carries_meaning, marked_tokens, unmarked
from translation.smt.phrase.tables import Alignment

CANDIDATES = 16


class Example(NamedTuple):
    tokens: list[str]
    traits: list[tuple[str, ...]]
    parse: Reading
    swaps: list[tuple[int, int, int, bool]]  # Two words, their family's head, and if they swap.
    chinese: list[set[str]]  # The characters that render each word, or stand loose beside them.


def examples_of(
    sentences: Sequence[tuple[Analysis, str, Parsed]], lexicon: Lexicon
) -> list[Example | None]:
    """Each of `sentences` has its Chinese and spaCy's parse. An over-long one gives None."""
    prepared = {}
    for number, (analysis, chinese, parsed) in enumerate(sentences):
        syntax = analysis.syntax
        syntax.reading = taught(analysis, parsed)
        pair = merge_compounds(masked_pair(syntax.words, marked_tokens(analysis), chinese), syntax)
        if is_usable(pair) and len(syntax.words) <= LONGEST_STRETCH:
            prepared[number] = pair
    alignments = alignments_of(list(prepared.values()), dictionary_of(lexicon))
    examples: list[Example | None] = [None] * len(sentences)
    for (number, pair), alignment in zip(prepared.items(), alignments, strict=True):
        examples[number] = _example(sentences[number][0], pair, alignment)
    return examples


def _example(analysis: Analysis, pair: MaskedPair, alignment: Alignment) -> Example:
    syntax, tokens = analysis.syntax, marked_tokens(analysis)
    links: list[list[int]] = [[] for _ in tokens]
    for row, column in alignment:
        for word in pair.origins[row]:
            links[word].append(column)
    words, chinese = [""] * len(tokens), [set[str]() for _ in tokens]
    found = renderings(len(pair.source), pair.target, alignment)
    for token, origin, characters in zip(pair.source, pair.origins, found, strict=True):
        words[origin[0]], chinese[origin[0]] = unmarked(token), characters or {""}
    swaps = list(_swaps(tokens, syntax.reading, links))
    return Example(words, syntax.traits, syntax.reading, swaps, chinese)


def _swaps(
    tokens: Sequence[str], parse: Reading, links: Sequence[Sequence[int]]
) -> Iterator[tuple[int, int, int, bool]]:
    families = Families(tokens, parse)
    members = families.members

    def under(word: int, depth: int = 0) -> list[int]:
        others = (each for each in members[word] if each != word and depth < len(tokens))
        return [word, *(at for each in others for at in under(each, depth + 1))]

    def place(words: list[int]) -> float | None:
        """A phrase's small words align too loosely to tell where it stands."""
        full = [at for at in words if tokens[at][:1] == "@" or carries_meaning(tokens[at])]
        found = [column for at in full for column in links[at]]
        found = found or [column for at in words for column in links[at]]
        return median(found) if found else None

    for head, family in enumerate(members):
        places = {each: place([each] if each == head else under(each)) for each in family}
        for first, second in families.movable_pairs(head):
            earlier, later = places[first], places[second]
            if earlier is not None and later is not None and earlier != later:
                yield first, second, head, earlier > later


def candidates_of(examples: Sequence[Example]) -> dict[str, list[str]]:
    """For each word, the characters that it sometimes has and sometimes lacks."""
    seen: dict[str, Counter[str]] = defaultdict(Counter)
    for example in examples:
        for token, characters in zip(example.tokens, example.chinese, strict=True):
            seen[token].update(sorted(characters))
    return {
        token: [character for character, count in counts.most_common(CANDIDATES) if count > 2]
        for token, counts in seen.items()
    }
