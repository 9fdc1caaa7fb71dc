"""Changes to single patterns, and the starter pack's."""

from collections.abc import Mapping, Sequence

from django.db import transaction
from django.utils.translation import gettext as _

from core import audit
from core.errors import ConflictError, InputError
from core.models import User
from core.roles import Permission
from language.standing import Standing
from language.starter import starter_patterns
from patterns import notation, store
from patterns.models import BilingualPattern, Origin, Proposal
from patterns.privacy import may_identify
from patterns.selectors import awaiting_confirmation
from patterns.signals import pattern_proposed
from patterns.store import Change
from summaries.identifiers import mask_identifiers

MAX_EVIDENCE = 5


def load_starter_patterns() -> int:
    """Add the starter pack's patterns as unreviewed, leaving every decision alone."""
    wanted: dict[str, str] = {}
    for row in starter_patterns():
        parsed = notation.parse(row["english"], row["chinese"])
        wanted.setdefault(parsed.key, parsed.chinese)
    with store.writing():
        present = store.by_key(wanted)
        changes = [
            Change(key, chinese, Standing.UNREVIEWED, Origin.STARTER)
            for key, chinese in wanted.items()
            if (old := present.get(key)) is None
            or (
                (old.origin, old.standing) == (Origin.STARTER, Standing.UNREVIEWED)
                and old.chinese != chinese
            )
        ]
        store.save(changes, None)
        if changes:
            audit.record(None, "pattern.load_starter", count=len(changes))
    return len(changes)


@transaction.atomic
def propose_pattern(
    *,
    english: str,
    chinese: str,
    user: User | None = None,
    learned: bool = False,
    evidence: Sequence[tuple[str, str]] = (),
    count: int = 1,
) -> Proposal:
    """Put a translation before the doctors. Drafts do not change until it is approved.

    `evidence` holds English and Chinese sentences in which it was seen, `count` times in all.
    Proposing the same again renews these, and asks the doctors again only if a person does it.
    """
    if user and not learned:
        user.require(Permission.PROPOSE)
    parsed = notation.parse(english, chinese)
    in_force = BilingualPattern.objects.filter(
        key=parsed.key, chinese=parsed.chinese, standing=Standing.APPROVED
    )
    by_hand = user is not None and not learned
    if by_hand and in_force.exists():
        raise ConflictError(_("This wording is in force already."))
    if may_identify(parsed.key, parsed.chinese):
        raise InputError(_("This seems to name a person, so it cannot be a pattern."))
    proposal, is_new = Proposal.objects.get_or_create(
        key=parsed.key,
        chinese=parsed.chinese,
        defaults={"user": user, "learned": learned, "is_open": not in_force.exists()},
    )
    if by_hand:  # It now has a person behind it, and outlives the corrections.
        proposal.is_open, proposal.learned, proposal.user = True, False, user
    if proposal.is_open:
        masked = [[mask_identifiers(text) for text in pair] for pair in evidence[:MAX_EVIDENCE]]
        proposal.evidence = masked or proposal.evidence
        proposal.count = max(count, proposal.count)
        proposal.save()
        if is_new or by_hand:
            audit.record(user, "pattern.propose", proposal)
            pattern_proposed.send(Proposal, proposal=proposal)
    return proposal


def mark_submitted(*, key: str, chinese: str) -> None:
    """Show a first translation as submitted. Drafts do not use it, so this takes no lock."""
    row = store.new_row(Change(key, chinese, Standing.SUBMITTED, Origin.DOCTOR))
    BilingualPattern.objects.bulk_create([row], ignore_conflicts=True)


def unmark_submitted(*, key: str) -> None:
    BilingualPattern.objects.filter(key=key, standing=Standing.SUBMITTED).delete()


def approve_translations(*, translations: Mapping[str, str], user: User) -> None:
    """Put a translation in force for each key, from the next draft on."""
    user.require(Permission.APPROVE_PATTERNS)
    changes = [
        Change(key, notation.tidy_chinese(key, chinese), Standing.APPROVED, Origin.DOCTOR)
        for key, chinese in translations.items()
    ]
    with store.writing():
        store.save(changes, user)
        audit.record(
            user, "pattern.approve", patterns=[p.pk for p in store.by_key(translations).values()]
        )


def approve_pattern(*, pattern: BilingualPattern, chinese: str, user: User) -> None:
    """Approve a pattern as it stands, or mended."""
    user.require(Permission.APPROVE_PATTERNS)
    chinese = notation.tidy_chinese(pattern.key, chinese)
    change = Change(pattern.key, chinese, Standing.APPROVED, Origin.DOCTOR)
    if chinese == pattern.chinese:
        change = change._replace(origin=pattern.origin, parent_id=pattern.parent_id)
    with store.writing():
        _require_unchanged(pattern)
        store.save([change], user)
        audit.record(user, "pattern.approve", pattern)


def withdraw_pattern(*, pattern: BilingualPattern, user: User) -> int:
    """Stop using a pattern, from the next draft on. Counts the approved ones that fall with it."""
    user.require(Permission.APPROVE_PATTERNS)
    others = BilingualPattern.objects.filter(standing=Standing.APPROVED).exclude(pk=pattern.pk)
    with store.writing():
        _require_unchanged(pattern)
        before = others.count()
        # Untied, or approving its correct form again would bring a withdrawn variant back.
        parent_id = None if pattern.origin == Origin.VARIANT else pattern.parent_id
        store.save(
            [Change(pattern.key, pattern.chinese, Standing.REJECTED, pattern.origin, parent_id)],
            user,
        )
        audit.record(user, "pattern.withdraw", pattern)
        return before - others.count()


def confirm_derived(*, right: Sequence[int], wrong: Sequence[int], user: User) -> int:
    """Approve and reject derived patterns by id, and count those that were still waiting."""
    if not user.can(Permission.APPROVE_PATTERNS):
        user.require(Permission.CONFIRM_CLUSTERS)
    with store.writing():
        waiting = list(awaiting_confirmation().filter(pk__in=[*right, *wrong]))
        changes = [
            Change(
                pattern.key,
                pattern.chinese,
                Standing.REJECTED if pattern.pk in wrong else Standing.APPROVED,
                pattern.origin,
                pattern.parent_id,
            )
            for pattern in waiting
        ]
        store.save(changes, user)
        audit.record(user, "pattern.confirm", right=list(right), wrong=list(wrong))
    return len(waiting)


def tie_variant(*, english: str, correct: BilingualPattern, user: User) -> None:
    """Let a misspelt or ungrammatical pattern share its correct form's translation."""
    user.require(Permission.APPROVE_PATTERNS)
    keys = notation.parse_english(english)
    key = " ".join(keys)
    if list(notation.slot_names(keys).values()) != list(notation.slot_names(correct.keys).values()):
        raise InputError(_("Both forms must have the same classes, in the same order."))
    with store.writing():
        _require_unchanged(correct)
        if correct.standing != Standing.APPROVED or correct.origin == Origin.VARIANT:
            raise InputError(_("The correct form must be an approved pattern, not itself a typo."))
        if BilingualPattern.objects.filter(key=key, standing=Standing.APPROVED).exists():
            raise ConflictError(_("That form already has an approved translation."))
        store.save(
            [Change(key, correct.chinese, correct.standing, Origin.VARIANT, correct.pk)], user
        )
        audit.record(user, "pattern.tie_variant", correct)


def _require_unchanged(pattern: BilingualPattern) -> None:
    if not BilingualPattern.objects.filter(pk=pattern.pk, changed_at=pattern.changed_at).exists():
        raise ConflictError(_("Somebody has just changed this pattern. Reload the page."))
