"""Patterns in and out as tables, for hospitals to share."""

from typing import Any, NamedTuple

from django.utils.translation import gettext as _

from core import audit
from core.errors import InputError
from core.files import File, refuse
from core.models import User
from core.roles import Permission
from core.tables import Row, TableFormat, header_key, read_table, write_table
from language.standing import Standing
from patterns import notation, store
from patterns.models import BilingualPattern, Origin
from patterns.privacy import may_identify
from patterns.store import Change
from patterns.vetting import current_check

MAX_BYTES = 20 * 1024 * 1024
MAX_ROWS = 100_000
_FAULTS_SHOWN = 10

_COLUMNS = {
    "english": ("English pattern", "English patterns", "en", "source", "英文", "英文句型"),
    "chinese": ("Chinese pattern", "Chinese patterns", "zh", "target", "中文", "中文句型"),
    "standing": ("狀態",),
}
_STANDINGS = {standing.value: standing for standing in Standing} | {
    "未審核": Standing.UNREVIEWED,
    "已送審": Standing.SUBMITTED,
    "已核准": Standing.APPROVED,
    "已退回": Standing.REJECTED,
}


class Imported(NamedTuple):
    added: int
    changed: int
    unchanged: int
    kept: int  # A decision made here stands, although the file says otherwise.
    rejected: int  # Left out, because the file marks them so.
    faults: tuple[str, ...] = ()  # Why a row that was to be approved is unreviewed instead.

    def __str__(self) -> str:
        counts = (
            _(
                "Patterns: %(added)d added, %(changed)d changed, %(unchanged)d unchanged, "
                "%(kept)d kept as decided here, %(rejected)d left out as rejected."
            )
            % self._asdict()
        )
        if not self.faults:
            return counts
        held = _("Not approved, since they fail the checks: %(n)d.") % {"n": len(self.faults)}
        return "\n".join([counts, held, *self.faults[:_FAULTS_SHOWN]])


class Exported(NamedTuple):
    content: bytes
    written: int
    withheld: int  # They may name a person.


def import_patterns(*, file: File, approved: bool, user: User | None) -> Imported:
    """Another hospital's approval is not ours: only `approved` puts a pattern in force."""
    if user:
        user.require(Permission.APPROVE_PATTERNS if approved else Permission.IMPORT_DATA)
    rows, faults, faults_in = [], [], current_check()
    for number, change in _read(file, approved):
        is_approved = change.standing == Standing.APPROVED
        if is_approved and (found := faults_in(notation.split_key(change.key), change.chinese)):
            faults.append(str(refuse(file.name, " ".join(found), number)))
            change = change._replace(standing=Standing.UNREVIEWED)
        rows.append(change)
    wanted = [change for change in rows if change.standing != Standing.REJECTED]
    with store.writing():
        present = store.by_key(change.key for change in wanted)
        added = [change for change in wanted if change.key not in present]
        differing = [c for c in wanted if c.key in present and _differs(present[c.key], c)]
        changed = [change for change in differing if _may_replace(present[change.key], change)]
        store.save(added + changed, user)
        result = Imported(
            added=len(added),
            changed=len(changed),
            unchanged=len(wanted) - len(added) - len(differing),
            kept=len(differing) - len(changed),
            rejected=len(rows) - len(wanted),
            faults=tuple(faults),
        )
        counts: dict[str, Any] = result._asdict() | {"faults": len(faults)}
        audit.record(user, "pattern.import", approved=approved, **counts)
    return result


def export_patterns(
    *, table_format: TableFormat, approved_only: bool = False, user: User | None
) -> Exported:
    patterns = BilingualPattern.objects.all()
    if approved_only:
        patterns = patterns.filter(standing=Standing.APPROVED)
    listed = sorted(patterns, key=lambda pattern: pattern.key)
    rows = [
        (p.english, p.chinese, p.standing) for p in listed if not may_identify(p.key, p.chinese)
    ]
    audit.record(user, "pattern.export", count=len(rows))
    content = write_table(list(_COLUMNS), rows, table_format)
    return Exported(content, len(rows), len(listed) - len(rows))


def _read(file: File, approved: bool) -> list[tuple[int, Change]]:
    changes: dict[str, tuple[int, Change]] = {}
    faults: list[str] = []
    for index, row in enumerate(read_table(file, _COLUMNS, ("english", "chinese"))):
        if index == MAX_ROWS:
            raise refuse(file.name, _("It has more than %(limit)d patterns.") % {"limit": MAX_ROWS})
        try:
            change = _read_row(row, approved)
            number, first = changes.setdefault(change.key, (row.number, change))
            if first != change:
                raise InputError(
                    _("Row %(row)d has the same English, translated otherwise.") % {"row": number}
                )
        except InputError as error:
            faults.append(str(refuse(file.name, str(error), row.number)))
            if len(faults) == _FAULTS_SHOWN:
                break
    if faults:
        raise InputError("\n".join(faults))
    if not changes:
        raise refuse(file.name, _("It has no patterns."))
    return list(changes.values())


def _read_row(row: Row, approved: bool) -> Change:
    if row.surplus:
        raise InputError(_("It has more cells than the header. Put quotes around a separator."))
    parsed = notation.parse(row.cells["english"], row.cells["chinese"])
    standing = _STANDINGS.get(header_key(row.cells["standing"]) or Standing.APPROVED)
    if standing is None:
        raise InputError(_("The standing is none of %(all)s.") % {"all": ", ".join(Standing)})
    if standing != Standing.REJECTED and not (approved and standing == Standing.APPROVED):
        standing = Standing.UNREVIEWED
    return Change(parsed.key, parsed.chinese, standing, Origin.IMPORTED)


def _differs(old: BilingualPattern, new: Change) -> bool:
    raises_standing = new.standing == Standing.APPROVED != old.standing
    return old.chinese != new.chinese or raises_standing


def _may_replace(old: BilingualPattern, new: Change) -> bool:
    if old.standing == Standing.UNREVIEWED:
        return True
    if new.standing != Standing.APPROVED:
        return False
    if old.standing == Standing.REJECTED:
        return old.chinese != new.chinese
    return old.standing == Standing.SUBMITTED or old.origin == Origin.IMPORTED
