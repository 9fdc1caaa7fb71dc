"""Writing, importing and exporting the library's wordings."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from django.db import transaction
from django.utils.translation import gettext as _

from core import audit
from core.errors import InputError
from core.files import MEGABYTE, File, read_path, refuse
from core.models import User
from core.roles import Permission
from core.tables import TableFormat, read_table, write_table
from language.standing import Standing
from patterns.instructions import review
from patterns.instructions.library import MAX_CHARACTERS
from patterns.instructions.models import CARER_LANGUAGES, Instruction
from patterns.instructions.phrasing import key_of
from patterns.instructions.wording import FORM_SEPARATOR, SLOT, slot_fault, split_forms

STARTER = Path(__file__).parent / "data" / "starter.tsv"
MAX_BYTES = 5 * MEGABYTE
MAX_ROWS = 5000
MAX_FORMS = 20
COLUMNS = {
    "topic": ("category", "主題", "類別"),
    "english": ("en", "source", "instruction", "英文", "原文"),
    "chinese": ("zh", "target", "中文", "譯文"),
    "indonesian": ("Bahasa Indonesia", "印尼文", "印尼語"),
    "vietnamese": ("Tiếng Việt", "越南文", "越南語"),
}
_WITHDRAWN = (Standing.REJECTED, "已退回")


class Imported(NamedTuple):
    added: int
    changed: int
    unchanged: int
    kept: int  # A decision made here stands, although the file says otherwise.

    def __str__(self) -> str:
        return (
            _(
                "Instructions: %(added)d added, %(changed)d changed, %(unchanged)d unchanged, "
                "%(kept)d kept as decided here."
            )
            % self._asdict()
        )


def load_starter_instructions() -> None:
    rows = read_table(read_path(STARTER), COLUMNS, ("english", "chinese"))
    keyed = ({"key": _keys(row.cells["english"])[0], **row.cells} for row in rows)
    review.renew_starter(Instruction, "key", keyed)


@transaction.atomic
def save_instruction(
    *, fields: Mapping[str, str], row: Instruction | None, version: str, user: User
) -> Instruction:
    """What a doctor writes is approved."""
    user.require(Permission.APPROVE_WORDINGS)
    fields = _checked(fields)
    if row:
        review.require_unchanged(row, version)
    known = _by_form()
    for key in _keys(fields["english"]):
        if known.get(key, row) != row:
            raise InputError(
                _("The library already has “%(english)s”. Change that wording instead.")
                % {"english": known[key].english}
            )
    row = row or Instruction(key=_keys(fields["english"])[0])
    _change(row, fields, Standing.APPROVED, user)
    audit.record(user, "wording.save", row)
    return row


@transaction.atomic
def import_instructions(*, file: File, approved: bool, user: User | None) -> Imported:
    if user:
        user.require(Permission.APPROVE_WORDINGS)
    standing = Standing.APPROVED if approved else Standing.UNREVIEWED
    counts = dict.fromkeys(Imported._fields, 0)
    known = _by_form()
    for given in _read(file):
        keys = _keys(given["english"])
        row = next((known[key] for key in keys if key in known), None) or Instruction(key=keys[0])
        fields = _merged(row, given)
        is_same = all(getattr(row, name) == value for name, value in fields.items())
        if is_same and (row.standing == standing or not approved):
            counts["unchanged"] += 1
        elif not approved and row.standing != Standing.UNREVIEWED:
            counts["kept"] += 1
        else:
            counts["changed" if row.pk else "added"] += 1
            _change(row, fields, standing, user)
            known |= dict.fromkeys(keys, row)
    result = Imported(**counts)
    audit.record(user, "wording.import", approved=approved, **result._asdict())
    return result


def export_instructions(table_format: TableFormat) -> bytes:
    header = [*COLUMNS, "standing"]
    return write_table(header, Instruction.objects.values_list(*header), table_format)


def _read(file: File) -> Iterator[dict[str, str]]:
    first: dict[str, tuple[int, str]] = {}
    rows = read_table(file, COLUMNS | {"standing": ("狀態",)}, ("english", "chinese"))
    for count, row in enumerate(rows, start=1):
        if count > MAX_ROWS:
            raise refuse(file.name, _("It has more than %(limit)d rows.") % {"limit": MAX_ROWS})
        if row.cells["standing"].strip().lower() in _WITHDRAWN:
            continue
        if any(row.surplus):
            cause = _("The row has more cells than the header. Put quotes around commas.")
            raise refuse(file.name, cause, row.number)
        try:
            # In a cell, a line break is a wrap: half a sentence must not become a form of its own.
            fields = _checked(row.cells | {"english": review.one_line(row.cells["english"])})
        except InputError as error:
            raise refuse(file.name, str(error), row.number) from None
        for key in _keys(fields["english"]):
            number, chinese = first.setdefault(key, (row.number, fields["chinese"]))
            if chinese != fields["chinese"]:
                cause = _("Row %(row)d has other Chinese for the same English.") % {"row": number}
                raise refuse(file.name, cause, row.number)
        yield fields
    if not first:
        raise refuse(file.name, _("It holds no instruction."))


def _merged(row: Instruction, given: dict[str, str]) -> dict[str, str]:
    """An empty cell keeps what is there, and the other English forms stay with the new Chinese."""
    if not row.pk:
        return given
    forms = {key_of(form): form for form in split_forms(row.english)}
    added = [form for form in split_forms(given["english"]) if key_of(form) not in forms]
    fields = {name: value or getattr(row, name) for name, value in given.items()}
    return fields | {"english": FORM_SEPARATOR.join([*split_forms(row.english), *added])}


def _change(
    row: Instruction, fields: Mapping[str, str], standing: Standing, user: User | None
) -> None:
    says_otherwise = row.chinese != fields["chinese"]
    for name, value in fields.items():
        # A carer's wording that was not renewed with the Chinese would say the old thing.
        is_stale = says_otherwise and name in CARER_LANGUAGES.values()
        setattr(row, name, "" if is_stale and value == getattr(row, name) else value)
    review.store(row, standing, user)


def _checked(given: Mapping[str, str]) -> dict[str, str]:
    fields = {name: review.one_line(given.get(name, "")) for name in COLUMNS}
    forms = [review.one_line(form) for form in split_forms(given["english"])]
    if len(forms) > MAX_FORMS or max(map(len, [*forms, fields["chinese"]])) > MAX_CHARACTERS:
        raise InputError(
            _("A wording has at most %(forms)d English forms, of %(limit)d characters each.")
            % {"forms": MAX_FORMS, "limit": MAX_CHARACTERS}
        )
    if not forms or not all(any(map(str.isalpha, key_of(SLOT.sub("", form)))) for form in forms):
        raise InputError(_("The English has no words."))
    review.require_taiwan_chinese(fields["chinese"])
    fields |= {"english": FORM_SEPARATOR.join(forms), "topic": fields["topic"][:60]}
    if fault := slot_fault(Instruction(**fields).wording):
        raise InputError(fault)
    return fields


def _keys(english: str) -> list[str]:
    return [key_of(form) for form in split_forms(english)]


def _by_form() -> dict[str, Instruction]:
    rows = Instruction.objects.all()
    return {key: row for row in rows for key in (row.key, *_keys(row.english))}
