"""New translations from approved ones, by coverage and by cluster (paper, section 7.2)."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from typing import Literal, NamedTuple

from patterns import word_senses as grammar
from patterns.notation import CLASS_NAMES, Keys, Part, Target
from patterns.word_senses import WordSenses

# Each step away from a doctor's translation is another chance to be wrong.
MAX_CLUSTER_STEPS = 3
_LONGEST_PHRASE = 3
_CLINICAL = frozenset({"SURGERY", "TEST", "DRUG", "DIAGNOSIS"})
_PROCEDURES = frozenset({"SURGERY", "TEST"})
_SECOND_HALVES = frozenset("中上下起時內有為之")  # Of 在…中 or 從…起, or a verb that was supplied.
_VERBS_OF_ANY_SENSE = frozenset({"has", "have", "had", "post", "s/p"})
_GLUE = frozenset("的了，、：（）# ")

# A target cut into single characters and slots, so that it can be sliced anywhere.
_Atoms = tuple[Part, ...]


class Derived(NamedTuple):
    keys: Keys
    target: Target
    parent: Keys
    method: Literal["coverage", "cluster"]


def derive(
    approved: Mapping[Keys, Target],
    mined: Collection[Keys],
    senses: WordSenses,
    *,
    closed: Collection[Keys] = (),
    is_sound: Callable[[Derived], bool] = lambda new: True,
) -> list[Derived]:
    """Translations for `mined` patterns, each after its parent. `closed` keys get none."""
    derived: dict[Keys, Derived] = {}

    def keep(candidates: Iterable[Derived]) -> dict[Keys, Target]:
        kept = {}
        for new in candidates:
            is_new = not (new.keys in derived or new.keys in approved or new.keys in closed)
            if is_new and _is_whole(new) and is_sound(new):
                derived[new.keys] = new
                kept[new.keys] = new.target
        return kept

    def with_parts(patterns: Mapping[Keys, Target]) -> dict[Keys, Target]:
        parts = keep(
            part
            for keys, target in patterns.items()
            for part in _parts(keys, target, mined, senses, approved)
        )
        return {**patterns, **with_parts(parts)} if parts else dict(patterns)

    neighbours = index_neighbours(mined)
    frontier = with_parts(approved)
    for _step in range(MAX_CLUSTER_STEPS):
        frontier = keep(
            sibling
            for keys, target in frontier.items()
            for sibling in _siblings(keys, target, neighbours, senses)
        )
    return list(derived.values())


def _is_whole(new: Derived) -> bool:
    text = "".join(part for part in new.target if isinstance(part, str))
    if not text:
        return new.method == "coverage" and bool(new.target) and CLASS_NAMES.issuperset(new.keys)
    return grammar.agree_in_negation(new.keys, text)


def _parts(
    keys: Keys,
    target: Target,
    mined: Collection[Keys],
    senses: WordSenses,
    approved: Mapping[Keys, Target],
) -> Iterator[Derived]:
    """Cut the pattern in two. Where one half is found in the Chinese, the rest is the other."""
    atoms = _atoms(target)
    for cut in range(1, len(keys)):
        halves = (range(cut), range(cut, len(keys)))
        # "on DATE" is a phrase of its own in any corpus, so it needs no run to vouch for it.
        ends_in_date = keys[cut:] in (("on", "DATE"), ("in", "DATE"), ("at", "DATE"))
        wanted = [
            half
            for half in halves
            if len(half) > 1 and (ends_in_date or keys[half.start : half.stop] in mined)
        ]
        shares = wanted and _share_out(keys, atoms, halves, senses, approved)
        if not shares:
            continue
        for half in filter(shares.__contains__, wanted):
            shifted = [a - half.start if isinstance(a, int) else a for a in shares[half]]
            yield Derived(keys[half.start : half.stop], _joined(shifted), keys, "coverage")


def _share_out(
    keys: Keys,
    atoms: _Atoms,
    halves: tuple[range, range],
    senses: WordSenses,
    approved: Mapping[Keys, Target],
) -> dict[range, _Atoms] | None:
    for known, other in sorted((halves, halves[::-1]), key=lambda pair: len(pair[0])):
        span = _locate(keys, atoms, known, senses, approved)
        if span is None:
            continue
        found, before, after = (
            atoms[span.start : span.stop],
            atoms[: span.start],
            atoms[span.stop :],
        )
        # Words from the middle leave halves that do not join up: 被…為 from 被診斷為.
        is_movable = keys[known.start] in grammar.PREPOSITIONS or not _has_text(found)
        if before and after and not is_movable:
            continue
        rest = _trimmed(before + after[1:] if after[:1] == ("的",) else before + after)
        if any(atom not in other for atom in rest if isinstance(atom, int)):
            continue
        # A half with no word of its own cannot account for any Chinese that is left over.
        if all(map(_is_frame, keys[other.start : other.stop])) and _locate(
            keys, rest, other, senses, {}
        ) != range(len(rest)):
            return {known: found} if len(known) > 1 and not _has_text(rest) else None
        loose = {*rest[:1], *rest[-1:]} & _SECOND_HALVES
        if loose - _characters_of(keys[other.start : other.stop], senses):
            return {known: found}
        return {known: found, other: rest}
    return None


def _characters_of(keys: Keys, senses: WordSenses) -> set[str]:
    """Those that a dictionary gives for these words."""
    phrases = (
        keys[start : start + width]
        for start in range(len(keys))
        for width in range(1, _LONGEST_PHRASE + 1)
    )
    return {c for phrase in phrases for reading in senses.readings(phrase) for c in reading}


def _is_frame(key: str) -> bool:
    return key in CLASS_NAMES or grammar.is_grammar(key) or grammar.kind_of(key) == "conjunction"


def _has_text(atoms: _Atoms) -> bool:
    return any(isinstance(atom, str) for atom in atoms)


def _trimmed(atoms: _Atoms) -> _Atoms:
    """Without the comma or 的 that joined it to the other half."""
    kept = [index for index, atom in enumerate(atoms) if atom not in ("，", "、", "的", " ")]
    return atoms[kept[0] : kept[-1] + 1] if kept else ()


def _locate(
    keys: Keys, atoms: _Atoms, half: range, senses: WordSenses, approved: Mapping[Keys, Target]
) -> range | None:
    """The one stretch of the Chinese that says this half and nothing else."""
    if known := approved.get(keys[half.start : half.stop]):
        shifted = tuple(a + half.start if isinstance(a, int) else a for a in _atoms(known))
        if len(places := _find(atoms, shifted)) == 1:
            return places[0]

    taken: set[int] = set()
    position = half.start
    while position < half.stop:
        width, places = _locate_unit(keys, atoms, position, half.stop, senses)
        if len(places) == 1:
            taken.update(places[0])
        elif places or not (keys[position] in grammar.SILENT or keys[position] == "PRONOUN"):
            return None
        position += width
    if not taken:
        return range(0)
    span = range(min(taken), max(taken) + 1)
    return span if all(index in taken or atoms[index] == "的" for index in span) else None


def _locate_unit(
    keys: Keys, atoms: _Atoms, position: int, stop: int, senses: WordSenses
) -> tuple[int, list[range]]:
    """How many keys from `position` on make one phrase, and where its Chinese stands."""
    if keys[position] in CLASS_NAMES:
        return 1, _find(atoms, (position,))
    for width in range(min(_LONGEST_PHRASE, stop - position), 0, -1):
        if width == 1 and keys[position] in grammar.SILENT:
            break
        if places := _find_reading(atoms, senses.readings(keys[position : position + width])):
            return width, places
    return 1, []


def index_neighbours(mined: Collection[Keys]) -> dict[tuple[Keys, Keys], list[Keys]]:
    """Patterns by what stands before and after one of their positions."""
    index = defaultdict(list)
    for keys in mined:
        for position in range(len(keys)):
            index[keys[:position], keys[position + 1 :]].append(keys)
    return index


def _siblings(
    keys: Keys,
    target: Target,
    neighbours: Mapping[tuple[Keys, Keys], list[Keys]],
    senses: WordSenses,
) -> Iterator[Derived]:
    for position in range(len(keys)):
        for sibling in neighbours.get((keys[:position], keys[position + 1 :]), ()):
            if sibling == keys:
                continue
            if CLASS_NAMES.isdisjoint((keys[position], sibling[position])):
                new = _swap_word(keys, sibling, position, target, senses)
            else:
                new = target if _classes_behave_alike(keys, sibling, position) else None
            if new:
                yield Derived(sibling, new, keys, "cluster")


def _classes_behave_alike(keys: Keys, sibling: Keys, position: int) -> bool:
    """A preposition takes its sense from the class: "with" is 併 for DIAGNOSIS, 以 for DRUG."""
    before = keys[position - 1] if position else ""
    governed = before in grammar.PREPOSITIONS and before not in ("of", "after", "before")
    governed |= not _VERBS_OF_ANY_SENSE.isdisjoint(keys[:position])
    return {keys[position], sibling[position]} <= (_PROCEDURES if governed else _CLINICAL)


def _swap_word(
    keys: Keys, sibling: Keys, position: int, target: Target, senses: WordSenses
) -> Target | None:
    old, new = keys[position], sibling[position]
    if grammar.are_interchangeable(old, new):
        return target
    if any(grammar.is_grammar(word) or word in grammar.NEGATIONS for word in (old, new)):
        return None
    kind = grammar.kind_of(old)
    # With one word in common, a sibling is no nearer than any other pair of words.
    is_alike = len(keys) > 2 or kind in ("side", "owner")
    if kind != grammar.kind_of(new):
        return None
    atoms = _atoms(target)
    # A phrase of the dictionary beats its words: "follow up" is not "follow" and "up".
    for width in range(_LONGEST_PHRASE, 0, -1):
        for start in range(max(0, position - width + 1), min(position, len(keys) - width) + 1):
            was, now = keys[start : start + width], sibling[start : start + width]
            places = _find_reading(atoms, senses.readings(was))
            if len(places) != 1:
                continue
            place = places[0]
            if set(senses.readings(was)) == set(senses.readings(now)):
                return target
            # What touches the word and translates no other is part of it: the 辦理 of 辦理出院.
            beside = atoms[max(place.start - 1, 0) : place.start] + atoms[place.stop :][:1]
            others = _characters_of(keys[:start] + keys[start + width :], senses) | _GLUE
            stands_free = all(isinstance(atom, int) or atom in others for atom in beside)
            if is_alike and stands_free and (reading := senses.sole_reading(now)):
                return _joined([*atoms[: place.start], *reading, *atoms[place.stop :]])
    return None


def _find_reading(atoms: _Atoms, readings: Sequence[str]) -> list[range]:
    """Where the longest reading that occurs at all stands."""
    for reading in sorted(readings, key=len, reverse=True):
        if places := _find(atoms, tuple(reading)):
            return places
    return []


def _find(atoms: _Atoms, wanted: _Atoms) -> list[range]:
    starts = range(len(atoms) - len(wanted) + 1)
    return [range(i, i + len(wanted)) for i in starts if atoms[i : i + len(wanted)] == wanted]


def _atoms(target: Target) -> _Atoms:
    return tuple(atom for part in target for atom in ([part] if isinstance(part, int) else part))


def _joined(atoms: Sequence[Part]) -> Target:
    parts: list[Part] = []
    for is_text, run in groupby(atoms, key=lambda atom: isinstance(atom, str)):
        grouped = list(run)
        parts += ["".join(map(str, grouped)).strip()] if is_text else grouped
    return tuple(part for part in parts if part != "")
