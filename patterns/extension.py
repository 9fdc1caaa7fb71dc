"""Deriving patterns from the approved ones, and storing them for a doctor to confirm."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from itertools import chain
from typing import NamedTuple

from django.utils.translation import gettext as _

from core import audit
from core.models import User
from core.roles import Permission
from language.lexicon import Lexicon
from language.slots import SlotClass
from language.standing import Standing
from patterns import notation, store
from patterns.common_words import character_pairs, common_pairs
from patterns.derivation import Derived, derive
from patterns.mining.selectors import latest_run
from patterns.models import BilingualPattern, Origin
from patterns.notation import Keys, Part, Target
from patterns.store import Change
from patterns.vetting import current_check
from patterns.word_senses import WordSenses, is_grammar
from terminology.selectors import current_tagger


class Extended(NamedTuple):
    approved: int
    coverage: int
    cluster: int

    def __str__(self) -> str:
        return (
            _(
                "From %(approved)d approved patterns, %(coverage)d were derived by coverage and "
                "%(cluster)d by cluster. They are unreviewed until a doctor confirms them."
            )
            % self._asdict()
        )


def senses_of(lexicon: Lexicon) -> WordSenses:
    words = {entry.english for entry in lexicon.entries() if entry.slot_class == SlotClass.WORD}
    return WordSenses(
        (english, reading.chinese)
        for english in sorted(words)
        for reading in lexicon.lookup(english)
        if reading.slot_class == SlotClass.WORD
    )


def mined_counts() -> dict[Keys, int]:
    """The latest run's patterns, covered ones too, commonest first."""
    run = latest_run()
    rows = run.patterns.order_by("-count", "key").values_list("key", "count") if run else ()
    return {notation.split_key(key): count for key, count in rows}


def extend_patterns(*, user: User | None) -> Extended:
    """Safe to repeat: it adds only what has no translation yet, and counts what it added."""
    if user:
        user.require(Permission.APPROVE_PATTERNS)
    mined, senses = mined_counts(), senses_of(current_tagger().lexicon)
    with store.writing():
        present = {pattern.keys: pattern for pattern in BilingualPattern.objects.all()}
        # The commonest first, since a sibling takes after the first pattern that reaches it.
        approved = {
            keys: present[keys].target
            for keys in sorted(present, key=lambda keys: (-mined.get(keys, 0), keys))
            if present[keys].standing == Standing.APPROVED
            and present[keys].origin != Origin.VARIANT
        }
        closed = {keys for keys, pattern in present.items() if not pattern.awaits_confirmation}
        derived = derive(
            approved, mined, senses, closed=closed, is_sound=soundness(approved.values())
        )
        new = [each for each in derived if each.keys not in present]
        _store(new, {keys: pattern.pk for keys, pattern in present.items()}, user)
        methods = Counter(pattern.method for pattern in new)
        result = Extended(len(approved), methods["coverage"], methods["cluster"])
        audit.record(user, "pattern.extend", **result._asdict())
    return result


def soundness(approved: Iterable[Target]) -> Callable[[Derived], bool]:
    """What is not worth a doctor's glance: it could not be approved, or would harm most drafts."""
    faults_in, lexicon = current_check(), current_tagger().lexicon
    written = common_pairs() | character_pairs(_texts(chain.from_iterable(approved)))

    def is_sound(new: Derived) -> bool:
        # "of NUMBER" and "with DIAGNOSIS" have no translation apart from their sentences.
        words = [key for key in new.keys if key not in notation.CLASS_NAMES]
        if all(map(is_grammar, words)) and new.keys[-1] != "DATE":
            return False
        # A swapped word may not fit its neighbours: 經出院 from 經消毒.
        readings = (wording for word in words for wording in lexicon.wordings(word))
        if not character_pairs(_texts(new.target)) - character_pairs(readings) <= written:
            return False
        return not faults_in(new.keys, notation.write_chinese(new.keys, new.target))

    return is_sound


def _texts(parts: Iterable[Part]) -> list[str]:
    return [part for part in parts if isinstance(part, str)]


def _store(derived: list[Derived], present: Mapping[Keys, int], user: User | None) -> None:
    """A generation at a time, so that each row can name its parent."""
    ids = dict(present)
    while derived:
        unsaved = {pattern.keys for pattern in derived}
        changes = [
            Change(
                " ".join(pattern.keys),
                notation.write_chinese(pattern.keys, pattern.target),
                Standing.UNREVIEWED,
                pattern.method,
                ids[pattern.parent],
            )
            for pattern in derived
            if pattern.parent not in unsaved
        ]
        store.save(changes, user)
        ids |= {p.keys: p.pk for p in store.by_key(change.key for change in changes).values()}
        derived = [pattern for pattern in derived if pattern.parent in unsaved]
