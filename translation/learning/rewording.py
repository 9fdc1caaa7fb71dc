"""Putting a corrected wording into another sentence's Chinese."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from typing import NamedTuple

from language.analysis import Analysis
from language.flags import Span
from language.slots import TaggedSentence
from language.standing import Standing
from language.synonyms import rewordings, usage_key
from language.syntax.kinds import VERBAL
from patterns import notation
from patterns.book import Match, Pattern, PatternBook
from translation.engines.base import Engine, EngineError, ForcedPattern, Request
from translation.learning.company import company_of, keeps_company
from translation.learning.own_words import GRAMMAR
from translation.pieces import Origin, Piece, Translation
from translation.pipeline.forcing import drops_a_name, error_count, filled, may_force
from translation.pipeline.splicing import pieces_of, places_of, spliced


class Carried(NamedTuple):
    """`chinese` and `replaces` are in pattern notation. `phrase` is the pattern's key."""

    id: int | None
    phrase: str
    chinese: str
    replaces: tuple[str, ...] = ()
    corrected_at: datetime | None = None
    beside: tuple[str, ...] = ()  # If any, the phrase must stand near one of these words.


class Found(NamedTuple):
    """A wording whose phrase a sentence has, filled with that sentence's values."""

    wording: Carried
    match: Match
    forced: ForcedPattern
    span: Span
    replaces: tuple[str, ...]


class Wordings:
    def __init__(self, wordings: Iterable[Carried] = ()) -> None:
        """Oldest first. Where two meet, the newer wins."""
        self._by_keys: dict[notation.Keys, list[tuple[int, Carried]]] = defaultdict(list)
        dates: dict[datetime | None, int] = {}
        for wording in wordings:
            age = dates.setdefault(wording.corrected_at, -len(dates))
            self._by_keys[notation.split_key(wording.phrase)].append((age, wording))
        self._book = PatternBook(_pattern(keys, ()) for keys in self._by_keys)
        words = (keys for keys in self._by_keys if len(keys) == 1 and keys[0].islower())
        self._by_stem = {usage_key(keys[0]): keys for keys in words}

    def find(self, tagged: TaggedSentence) -> list[Found]:
        """Every occurrence, overlapping ones too: newest first, then longest first."""
        return [each for each in self._anywhere(tagged) if _is_at_home(each, tagged)]

    def _anywhere(self, tagged: TaggedSentence) -> list[Found]:
        found = []
        for match in self._matches(tagged) if self._by_keys else ():
            for age, wording in self._by_keys[match.pattern.keys]:
                if each := _found(wording, match, tagged):
                    found.append(((age, match.start - match.end, -len(wording.chinese)), each))
        return [each for _, each in sorted(found, key=lambda ranked: ranked[0])]

    def _matches(self, tagged: TaggedSentence) -> Iterator[Match]:
        """A verb also takes the wording of its other forms: "shows" that of "showed"."""
        yield from self._book.matches_in(tagged)
        for at, key in enumerate(tagged.keys):
            keys = None if (key,) in self._by_keys else self._by_stem.get(usage_key(key))
            if keys and Analysis.of(tagged).syntax.unit_kinds[at] in VERBAL:
                yield Match(at, at + 1, _pattern(keys, ()), (at,))

    def apply(
        self, request: Request, translation: Translation, engine: Engine | None = None
    ) -> Translation:
        """A wording that is out of its company is only offered, as the first alternative."""
        tagged = request.tagged
        found = self._anywhere(tagged)
        strangers = [each for each in found if not _is_at_home(each, tagged)]
        chosen = apart(each for each in found if each not in strangers)
        drafted = self._applied(request, translation, chosen, engine)
        offered = reword(tagged, drafted, apart(strangers))[0].text
        if offered == drafted.text:
            return drafted
        return replace(drafted, alternatives=(offered, *drafted.alternatives))

    def _applied(
        self, request: Request, translation: Translation, chosen: list[Found], engine: Engine | None
    ) -> Translation:
        """Replace the old wording where it stands. If it is not there, `engine` drafts again."""
        tagged = request.tagged
        if not chosen:
            return translation
        reworded, missed = reword(tagged, translation, chosen)
        forced = [each.forced for each in missed if _may_force(each, tagged, translation)]
        if not (forced and engine):
            return reworded
        kept = [old for old in request.forced if not any(_meet(old, new) for new in forced)]
        patterns = tuple(sorted([*kept, *forced], key=lambda pattern: pattern.start))
        try:
            [answer] = engine.translate([replace(request, forced=patterns)])
        except EngineError:
            return reworded
        if isinstance(answer, EngineError):
            return reworded
        answer, _ = reword(tagged, answer, chosen)
        is_worse = error_count(tagged, answer.text) > error_count(tagged, reworded.text)
        return reworded if is_worse else answer


def _is_at_home(found: Found, tagged: TaggedSentence) -> bool:
    needed, match = found.wording.beside, found.match
    return not needed or keeps_company(needed, company_of(tagged, match.start, match.end))


def apart(found: Iterable[Found]) -> list[Found]:
    """Of those that overlap, the first."""
    chosen: list[Found] = []
    for each in found:
        if not any(_meet(each.forced, other.forced) for other in chosen):
            chosen.append(each)
    return chosen


def reword(
    tagged: TaggedSentence, translation: Translation, chosen: Sequence[Found]
) -> tuple[Translation, list[Found]]:
    """Also returns the wordings for which no place was found. None may bring a new error."""
    pieces, missed = translation.pieces, []
    for each in chosen:
        place = _place(each, pieces)
        if place is None:
            missed.append(each)
            continue
        changed = spliced(pieces, place, each.forced.pieces)
        old, new = Translation(pieces).text, Translation(changed).text
        if old == new or error_count(tagged, new) <= error_count(tagged, old):
            pieces = changed
    result = replace(translation, pieces=pieces)
    if result.text != translation.text:
        flags = tuple(replace(flag, target_span=None) for flag in translation.flags)
        result = replace(result, flags=flags)
    return result, missed


def _place(found: Found, pieces: Sequence[Piece]) -> Span | None:
    """Of the old wordings and the new, the longest that stands there: one may hold another."""
    for text in sorted({found.forced.text, *found.replaces}, key=lambda text: (-len(text), text)):
        if places := places_of(text, pieces, found.span):
            return places[0] if len(places) == 1 else None
    return None


def _may_force(found: Found, tagged: TaggedSentence, own: Translation) -> bool:
    units = tagged.units[found.match.start : found.match.end]
    if any(unit.slot for unit in units):
        return len(units) > 1 and may_force(found.match, tagged)
    if len(units) > 1:
        return True
    return _has_the_same_sense(found, tagged, own)


def _has_the_same_sense(found: Found, tagged: TaggedSentence, own: Translation) -> bool:
    """Whether the engine's Chinese for the word is like the old wording, or like the new.

    A level that "fell" is 降, and no 跌倒. A pain that "started" is 開始, and no 開始使用.
    """
    word = tagged.units[found.match.start].key
    said = "".join(piece.text for piece in pieces_of(found.span, own) if not piece.slot)
    readings = [each for each in Analysis.of(tagged).lexicon.wordings(word) if each in said]
    if any(len(each) > 1 and each in old != each for each in readings for old in found.replaces):
        return False
    alike = {c for text in (found.forced.text, *found.replaces) for c in "".join(rewordings(text))}
    return not (alike - GRAMMAR).isdisjoint(said)


def is_part_of_a_word(text: str, span: Span) -> bool:
    """As "term" is of "long-term"."""
    start, end = span
    return "-" in text[max(start - 1, 0) : start + 1] + text[end - 1 : end + 1]


def _meet(first: ForcedPattern, second: ForcedPattern) -> bool:
    return first.start < second.end and second.start < first.end


def _pattern(keys: notation.Keys, target: notation.Target, pk: int | None = None) -> Pattern:
    return Pattern(pk, keys, target, Standing.APPROVED)


def _found(wording: Carried, match: Match, tagged: TaggedSentence) -> Found | None:
    new = next(_matches(wording, [wording.chinese], match, tagged), None)
    if new is None or drops_a_name(new, tagged):
        return None
    old = (filled(each, tagged).text for each in _matches(wording, wording.replaces, match, tagged))
    span = tagged.units[match.start].start, tagged.units[match.end - 1].end
    if is_part_of_a_word(tagged.text, span):
        return None
    return Found(wording, new, filled(new, tagged, Origin.CORRECTION), span, tuple(old))


def _matches(
    wording: Carried, texts: Iterable[str], match: Match, tagged: TaggedSentence
) -> Iterator[Match]:
    keys = match.pattern.keys
    for text in texts:
        with suppress(notation.NotationError):  # A draft may have lost a slot.
            pattern = _pattern(keys, notation.parse_chinese(keys, text), wording.id)
            yield match.of(pattern)
