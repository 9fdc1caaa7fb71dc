"""Deriving patterns from the approved ones, and storing them for a doctor to confirm."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from functools import cache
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
from patterns.word_senses import WordSenses, has_content
from terminology.selectors import current_tagger

OwnDraft = Callable[[Keys], str]  # What the engine makes of a pattern; empty if it cannot say.

_provider: Callable[[], OwnDraft] | None = None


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


def provide_drafts(provider: Callable[[], OwnDraft]) -> None:
    """Drafting builds on patterns, so the queues hand this in at start-up."""
    global _provider
    _provider = provider


def extend_patterns(*, user: User | None) -> Extended:
    """Safe to repeat: it adds only what has no translation yet, and counts what it added."""
    if user:
        user.require(Permission.APPROVE_PATTERNS)
    mined, senses = mined_counts(), senses_of(current_tagger().lexicon)
    own_draft = cache(_provider()) if _provider else lambda keys: ""

    def derive_from(present: Mapping[Keys, BilingualPattern]) -> tuple[int, list[Derived]]:
        # The commonest first, since a sibling takes after the first pattern that reaches it.
        approved = {
            keys: present[keys].target
            for keys in sorted(present, key=lambda keys: (-mined.get(keys, 0), keys))
            if present[keys].standing == Standing.APPROVED
            and present[keys].origin != Origin.VARIANT
        }
        closed = {keys for keys, pattern in present.items() if not pattern.awaits_confirmation}
        is_sound = soundness(approved, own_draft)
        return len(approved), derive(approved, mined, senses, closed=closed, is_sound=is_sound)

    derive_from(_present())  # So that the engine has done its drafting before the lock is taken.
    with store.writing():
        present = _present()
        approved, derived = derive_from(present)
        new = [each for each in derived if each.keys not in present]
        _store(new, {keys: pattern.pk for keys, pattern in present.items()}, user)
        methods = Counter(pattern.method for pattern in new)
        result = Extended(approved, methods["coverage"], methods["cluster"])
        audit.record(user, "pattern.extend", **result._asdict())
    return result


def _present() -> dict[Keys, BilingualPattern]:
    return {pattern.keys: pattern for pattern in BilingualPattern.objects.all()}


def soundness(approved: Mapping[Keys, Target], own_draft: OwnDraft) -> Callable[[Derived], bool]:
    """What is not worth a doctor's glance: it could not be approved, or would harm most drafts."""
    faults_in, lexicon, targets = current_check(), current_tagger().lexicon, dict(approved)
    written = common_pairs() | character_pairs(_texts(chain.from_iterable(approved.values())))

    def is_sound(new: Derived) -> bool:
        if not _stands_alone(new.keys):
            return False
        # A swapped word may not fit its neighbours: 經出院 from 經消毒.
        readings = (wording for key in new.keys for wording in lexicon.wordings(key))
        if not character_pairs(_texts(new.target)) - character_pairs(readings) <= written:
            return False
        # The dictionary has 服用 for "taken", but the engine knows better in "taken to the PLACE".
        swapped_in = set("".join(_texts(new.target))) - set("".join(_texts(targets[new.parent])))
        if swapped_in and (own := own_draft(new.keys)) and not swapped_in <= set(own):
            return False
        if faults_in(new.keys, notation.write_chinese(new.keys, new.target)):
            return False
        targets[new.keys] = new.target
        return True

    return is_sound


def _stands_alone(keys: Keys) -> bool:
    """ "With DIAGNOSIS" and "was applied" take their sense from the rest of the sentence."""
    words, slots = sum(map(has_content, keys)), len(notation.slot_names(keys))
    return keys[-1] == "DATE" or (words > 0 and words + slots > 1)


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
