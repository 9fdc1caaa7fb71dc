"""How likely today's drafts are to have a pattern wrong."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence

from annotate.queues.examples import example
from language.standing import Standing
from patterns.book import Pattern, PatternBook
from patterns.notation import Keys
from patterns.store import batched
from patterns.vetting import words_to_translate
from terminology.selectors import current_tagger
from translation.catalogue.live import builtin_engine
from translation.catalogue.models import ModelVersion
from translation.engines.base import Request
from translation.learning.models import Correction, MemoryEntry
from translation.pieces import Translation

RELEASED_SENTENCES = 5000
_ENGINES_SAY = 3  # The engine's own doubt weighs as much as this many released sentences.


def doubts_of(patterns: Sequence[Keys], beat: Callable[[], None]) -> dict[Keys, float]:
    if not ModelVersion.objects.filter(is_live=True).exists():
        return {}
    engine, (seen, corrected), doubts = builtin_engine(), _in_releases(patterns), {}
    lexicon = current_tagger().lexicon
    for keys in patterns:
        beat()
        unsure = 0.0
        if words_to_translate(keys):
            answer = engine.answer(Request(example(keys, lexicon)))
            unsure = 1 - (answer.confidence or 0) if isinstance(answer, Translation) else 1
        doubts[keys] = (_ENGINES_SAY * unsure + corrected[keys]) / (_ENGINES_SAY + seen[keys])
    return doubts


def _in_releases(patterns: Sequence[Keys]) -> tuple[Counter[Keys], Counter[Keys]]:
    """In how many of the latest released sentences each stood, and in how many it was corrected."""
    released = MemoryEntry.objects.learnable().filter(sentence__isnull=False).order_by("-pk")
    sentences = dict(released.values_list("pk", "english")[:RELEASED_SENTENCES])
    phrases = defaultdict(list)
    for batch in batched(sentences):
        for pk, phrase in Correction.objects.filter(entry__in=batch).values_list("entry", "phrase"):
            phrases[pk].append(f" {phrase} ")
    book = PatternBook(Pattern(None, keys, (), Standing.UNREVIEWED) for keys in patterns)
    tagger, seen, corrected = current_tagger(), Counter[Keys](), Counter[Keys]()
    for pk, english in sentences.items():
        for keys in {match.pattern.keys for match in book.matches(tagger.tag(english).keys)}:
            key = f" {' '.join(keys)} "
            seen[keys] += 1
            corrected[keys] += any(phrase in key or key in phrase for phrase in phrases[pk])
    return seen, corrected
