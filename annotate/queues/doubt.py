"""How likely today's drafts are to have a pattern wrong."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence

from annotate.queues.examples import example
from language.standing import Standing
from language.starter import starter_pairs
from patterns.book import Pattern, PatternBook
from patterns.extension import OwnDraft
from patterns.notation import CLASS_NAMES, Keys
from patterns.store import batched
from patterns.vetting import words_to_translate
from patterns.word_senses import has_content
from terminology.selectors import current_tagger
from translation.catalogue.live import builtin_engine
from translation.catalogue.models import ModelVersion
from translation.engines.base import Request
from translation.learning.models import Correction, MemoryEntry
from translation.pieces import Translation

RELEASED_SENTENCES = 5000
_WORD = re.compile("[a-z]+")
_ENGINES_SAY = 3  # The engine's own doubt weighs as much as this many released sentences.
_HALVING = 2  # A pattern that the engine was taught this many times is half as often wrong.


def doubts_of(patterns: Sequence[Keys], beat: Callable[[], None]) -> dict[Keys, float]:
    if not ModelVersion.objects.filter(is_live=True).exists():
        return {}
    engine, (seen, corrected), doubts = builtin_engine(), _in_releases(patterns), {}
    lexicon, taught = current_tagger().lexicon, _in_training(patterns)
    for keys in patterns:
        beat()
        unsure = 0.0
        if _stands_alone(keys):
            answer = engine.answer(Request(example(keys, lexicon)))
            sure = (answer.confidence or 0) if isinstance(answer, Translation) else 0
            unsure = (1 - sure) ** 2 * _HALVING / (_HALVING + taught[keys])
        doubts[keys] = (_ENGINES_SAY * unsure + corrected[keys]) / (_ENGINES_SAY + seen[keys])
    return doubts


def own_drafts() -> OwnDraft:
    if not ModelVersion.objects.filter(is_live=True).exists():
        return lambda keys: ""
    engine, lexicon = builtin_engine(), current_tagger().lexicon

    def draft(keys: Keys) -> str:
        answer = engine.answer(Request(example(keys, lexicon)))
        return answer.text if isinstance(answer, Translation) else ""

    return draft


def _stands_alone(keys: Keys) -> bool:
    words = words_to_translate(keys)
    joins_slots = keys[0] in CLASS_NAMES and keys[-1] in CLASS_NAMES
    return any(map(has_content, words)) or bool(words and joins_slots)


def _in_training(patterns: Sequence[Keys]) -> Counter[Keys]:
    """In how many of the starter's sentences each stands. Only the likely ones are tagged."""
    by_longest = defaultdict(list)
    for keys in patterns:
        if words := {word for key in set(keys) - CLASS_NAMES for word in _WORD.findall(key)}:
            by_longest[max(sorted(words), key=len)].append(words)
    book, tagger, taught = _book_of(patterns), current_tagger(), Counter[Keys]()
    for pair in starter_pairs():
        said = set(_WORD.findall(pair.en.lower()))
        if any(words <= said for word in said for words in by_longest.get(word, ())):
            taught.update({match.pattern.keys for match in book.matches(tagger.tag(pair.en).keys)})
    return taught


def _book_of(patterns: Sequence[Keys]) -> PatternBook:
    return PatternBook(Pattern(None, keys, (), Standing.UNREVIEWED) for keys in patterns)


def _in_releases(patterns: Sequence[Keys]) -> tuple[Counter[Keys], Counter[Keys]]:
    """In how many of the latest released sentences each stood, and in how many it was corrected."""
    released = MemoryEntry.objects.learnable().filter(sentence__isnull=False).order_by("-pk")
    sentences = dict(released.values_list("pk", "english")[:RELEASED_SENTENCES])
    phrases = defaultdict(list)
    for batch in batched(sentences):
        for pk, phrase in Correction.objects.filter(entry__in=batch).values_list("entry", "phrase"):
            phrases[pk].append(f" {phrase} ")
    book = _book_of(patterns)
    tagger, seen, corrected = current_tagger(), Counter[Keys](), Counter[Keys]()
    for pk, english in sentences.items():
        for keys in {match.pattern.keys for match in book.matches(tagger.tag(english).keys)}:
            key = f" {' '.join(keys)} "
            seen[keys] += 1
            corrected[keys] += any(phrase in key or key in phrase for phrase in phrases[pk])
    return seen, corrected
