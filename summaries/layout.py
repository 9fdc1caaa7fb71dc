"""A section's lines as blocks: fields, table rows, boxes, medicines, instructions and sentences."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from summaries.aligned import segments
from summaries.blocks import CELL_SEPARATOR, Block, Kind
from summaries.boxes import ANY_BOX, TICKED, split_boxes
from summaries.characters import run_together
from summaries.columns import column_of, holds_medicines
from summaries.fields import field_block, field_of_label, read_fields
from summaries.governing import governed, is_a_bare_name
from summaries.lead_ins import LEAD_IN, Item, with_lead_ins
from summaries.lines import depth, mend_lines
from summaries.markers import split_marker
from summaries.medicines import is_order, split_orders
from summaries.pages import Line
from summaries.sections import Role, action_of_title, role_of_title
from summaries.sentences import split_sentences
from summaries.subheadings import (
    Subheading,
    as_a_clause,
    is_a_proviso,
    is_only_an_action,
    may_head,
    with_colons,
    with_provisos_apart,
)
from summaries.tables import Row, Table, pipe_cells, table_at

LETTERHEAD_LINES = 40
_NOTHING = re.compile(r"(?i)\W*(?:none|nil|no|n/?a|無)?\W*")
_NEXT_LABEL = re.compile(r"(?:\s{2,}|\t|\u3000)(?=[^\W\d_][\w/.'-]{0,20}(?: [\w/]+)?[:：])")
_SIGNED = re.compile(r"[^(),;:.]{2,40}\((?:[+-]|\+/-)\)\s*")
_MEDICINES_LABEL = re.compile(
    r"(?i)(?:[a-z-]+ ){0,2}(?:medications?|meds|drugs)(?: [a-z]+){0,2} ?[:：] *(?=\S)|"
    r"\w{0,4}藥[物品]?[:：] *(?=\S)"
)
_ACTION_LABEL = re.compile(r"[^\W\d]+ ?[:：] *(?=\S)")
_BARE_NUMBER = re.compile(r"(\s*)(\d{1,2})(?=\s+[^\W\d_])")


@dataclass(frozen=True)
class Setting:
    """What a section's heading says of the text under it."""

    role: Role
    action: str = ""
    is_list: bool = False
    is_known: bool = False
    words: str = ""  # Of the heading, which hold for each medicine.
    occasion: str = ""  # The heading, if it only names a symptom.


def blocks_of(lines: Sequence[Line], setting: Setting) -> Iterator[Block]:
    blocks = (_as_named(block, setting) for block in _blocks(lines, setting))
    if setting.role is Role.PAST_MEDICINES:
        return (replace(it, action=it.action or ("" if it.field else "past")) for it in blocks)
    heading = Subheading(setting.action, setting.words)
    return governed(blocks, heading, setting.occasion, is_list=setting.role is Role.MEDICINES)


def _as_named(block: Block, setting: Setting) -> Block:
    """Under "Stop taking", a name is enough."""
    is_medicine = setting.action and is_a_bare_name(block)
    return replace(block, kind=Kind.MEDICINE) if is_medicine else block


def _blocks(lines: Sequence[Line], setting: Setting) -> Iterator[Block]:
    lists_medicines = setting.role in (Role.MEDICINES, Role.PAST_MEDICINES)
    waiting: list[Line] = []
    at = 0
    while at < len(lines):
        in_letterhead = setting.role is Role.FIELDS and at < LETTERHEAD_LINES
        found: list[Block] = []
        end = at + 1
        if not lines[at].is_blank:
            found, end = _fields(lines, at, in_letterhead)
            if not found and (
                table := table_at(
                    lines,
                    at,
                    expects_medicines=lists_medicines,
                    may_hold_medicines=not setting.is_known or setting.role is not Role.RECORD,
                )
            ):
                found, end = list(_rows(table, setting)), table.end
        if found:
            may_head_table = bool(waiting) and lists_medicines and may_head(waiting[-1].text)
            cut = len(waiting) - (may_head_table and depth(waiting[-1]) <= depth(lines[at]))
            yield from _text(waiting[:cut], setting)
            yield from _text(waiting[cut:], setting)
            yield from found
            waiting, at = [], end
        else:
            line = lines[at]
            if line.text.lstrip().startswith("|"):
                line = line._replace(text="  ".join(filter(None, pipe_cells(line.text))))
            waiting.append(line)
            at += 1
    yield from _text(waiting, setting)


def _fields(lines: Sequence[Line], at: int, in_letterhead: bool) -> tuple[list[Block], int]:
    text = lines[at].text
    if in_letterhead and (stacked := _labels_over_values(lines, at)):
        return stacked
    blocks = read_fields(text, in_letterhead=in_letterhead)
    end = at + 1
    while blocks and blocks[-1].field and end < len(lines) and _goes_on(blocks[-1], lines[end]):
        last = blocks[-1]
        value = run_together(last.cells[1], lines[end].text)
        blocks[-1] = field_block(last.field, last.cells[0], value, starts_line=last.starts_line)
        end += 1
    return blocks, end


def _goes_on(last: Block, line: Line) -> bool:
    text, value = line.text.strip(), last.cells[1]
    if not text or re.search(r"[:：|\t]", text) or read_fields(line.text, in_letterhead=True):
        return False
    if not value:
        return len(text) < 30
    is_open = value.count("(") > value.count(")") or text[0].islower() or text[0] == "("
    return last.field == "allergies" and (is_open or line.text.startswith("    "))


def _labels_over_values(lines: Sequence[Line], at: int) -> tuple[list[Block], int] | None:
    def cells(line: Line) -> list[str]:
        if "|" in line.text:
            return pipe_cells(line.text)
        if "\t" in line.text:
            return line.text.split("\t")
        return [each.text for each in segments(line.text)]

    labels = cells(lines[at])
    below = at + 1 + (at + 1 < len(lines) and lines[at + 1].is_rule)
    if len(labels) < 2 or below >= len(lines) or not all(keys := list(map(field_of_label, labels))):
        return None
    values = cells(lines[below])
    if len(values) != len(labels) or any(map(field_of_label, values)):
        return None
    blocks = [
        field_block(key, label.strip(" :："), value, starts_line=not index)
        for index, (key, label, value) in enumerate(zip(keys, labels, values, strict=True))
    ]
    return blocks, below + 1


def _rows(table: Table, setting: Setting) -> Iterator[Block]:
    is_expected = setting.role in (Role.MEDICINES, Role.PAST_MEDICINES)
    may_hold = is_expected or setting.role is Role.INSTRUCTIONS or not setting.is_known
    is_named = holds_medicines(table.header, is_expected=is_expected)
    # A table of medicines in the history or the course is not what to take home.
    action = "past" if is_named and not may_hold else ""
    columns = tuple(table.header)
    if columns:
        yield _row(Row(table.header), Kind.TABLE_ROW, columns, is_header=True)
    for row in table.rows:
        ticked = None
        first = row.cells[0]
        if ANY_BOX.match(first) and len(ANY_BOX.findall("".join(row.cells))) == 1:
            ticked, row.cells[0] = first[0] == TICKED, first[1:].strip()
        text = " ".join(filter(None, row.cells))
        is_unnamed = not any(map(column_of, columns))
        is_medicine = is_named or (
            may_hold and is_unnamed and is_order(text, is_expected=is_expected)
        )
        if text in row.cells and (may_head(text) or not is_order(text, is_expected=True)):
            is_medicine = False  # A title or a note across the table.
        kind = Kind.MEDICINE if is_medicine and ticked is not False else Kind.TABLE_ROW
        block = _row(row, kind, columns)
        yield replace(block, ticked=ticked, action=action if is_medicine else "")


def _row(row: Row, kind: Kind, columns: tuple[str, ...], *, is_header: bool = False) -> Block:
    text = CELL_SEPARATOR.join(row.cells)
    cells = tuple(row.cells)
    return Block(text, kind, True, row.marker, cells=cells, columns=columns, is_header=is_header)


def _text(lines: Sequence[Line], setting: Setting) -> Iterator[Block]:
    role = setting.role
    if role in (Role.MEDICINES, Role.PAST_MEDICINES, Role.INSTRUCTIONS):
        lines = list(with_provisos_apart(_with_dotted_numbers(lines)))
    groups = list(mend_lines(lines, role, is_list=setting.is_list))
    gaps = {id(line) for above, line in pairwise(lines) if above.is_blank}
    items = [Item(_as_one_line(it), depth(it[0]), id(it[0]) in gaps) for it in groups]
    if role is Role.INSTRUCTIONS:
        items = list(with_lead_ins(items))
    if role in (Role.MEDICINES, Role.INSTRUCTIONS):
        items = list(with_colons(items, is_list=role is Role.MEDICINES))
    for item in items:
        for at, block in enumerate(_item(item.text, role)):
            yield replace(block, starts_line=block.starts_line or not at, unplaced=item.unplaced)


def _as_one_line(group: Sequence[Line]) -> str:
    text, at = group[0].text.strip(), 1
    while at < len(group):
        line, at = group[at], at + 1
        words = split_marker(line.text)[1]
        if at == len(group) or not is_a_proviso(words):
            text = _with_line(text, line.text)
            continue
        first, cases = group[at], list[str]()
        for each in group[at:]:
            marker, case = split_marker(each.text)
            if cases and (is_a_proviso(case) or depth(each) <= depth(line) < depth(first)):
                break
            is_wrapped = split_marker(first.text)[0] and not marker
            cases.append(f"{cases.pop()} {case}" if is_wrapped else case)
            at += 1
        text = f"{text.rstrip('.,;')}; {as_a_clause(words, cases)}"
    return text


def _with_line(text: str, line: str) -> str:
    marker, rest = split_marker(line)
    if text and marker and not marker[0].isdigit():  # A detail, listed under its medicine.
        return f"{text} {rest}" if text[-1] == ":" else f"{text.rstrip('.,;')}; {rest}"
    return run_together(text, line)


def _with_dotted_numbers(lines: Sequence[Line]) -> list[Line]:
    """A list numbered 1, 2, 3 with no dots. Left so, its numbers would read as doses."""
    numbered = {
        at: match
        for at, line in enumerate(lines)
        if (match := _BARE_NUMBER.match(line.text))
        and (line.text[match.end() :].lstrip()[0].isupper() or line.text[match.end()] == "\t"
             or is_order(line.text[match.end() :].strip(), is_expected=False))
    }  # fmt: skip
    if [int(match[2]) for match in numbered.values()] != list(range(1, len(numbered) + 1)):
        return list(lines)
    return [
        line._replace(text=_BARE_NUMBER.sub(r"\1\2.", line.text, 1)) if at in numbered else line
        for at, line in enumerate(lines)
    ]


def _item(text: str, role: Role) -> Iterator[Block]:
    marker, text = split_marker(text)
    for block in _boxes(text, role) or _unboxed(text, role):
        yield replace(block, marker=marker) if marker else block
        marker = ""


def _boxes(text: str, role: Role) -> list[Block]:
    found = split_boxes(" ".join(text.split())) if ANY_BOX.search(text) else None
    if found is None:
        return []
    label, boxes = found
    blocks = [Block(label)] if label else []
    for ticked, numbered in boxes:
        marker, item = split_marker(numbered)
        is_medicine = ticked and _kind(item, role) is Kind.MEDICINE
        blocks.append(
            Block(item, Kind.MEDICINE if is_medicine else Kind.BOX, marker=marker, ticked=ticked)
        )
    return blocks


def _unboxed(text: str, role: Role) -> Iterator[Block]:
    if role in (Role.MEDICINES, Role.PAST_MEDICINES):
        yield from _medicines(text, role)
        return
    if role is Role.INSTRUCTIONS:
        is_listed = _MEDICINES_LABEL.match(text) is not None
        if is_listed or is_order(text, is_expected=False):
            yield from _medicines(text, Role.MEDICINES if is_listed else role)
            return
    is_labelled = role is not Role.INSTRUCTIONS and re.match(r"[^:：]{1,24}[:：]", text)
    for part in _NEXT_LABEL.split(text) if is_labelled else [text]:
        for at, sentence in enumerate(split_sentences(" ".join(part.split()))):
            marker, rest = split_marker(sentence) if at else ("", sentence)
            for piece in _findings(rest):
                yield Block(piece, _kind(piece, role), marker=marker)
                marker = ""


def _findings(text: str) -> list[str]:
    """ "Fever (+) cough (-)" apart, so that no sign can go to the wrong finding."""
    signed = _SIGNED.findall(text) if text.endswith(")") and len(text) < 500 else []
    return (
        [each.strip() for each in signed] if len(signed) > 1 and "".join(signed) == text else [text]
    )


def _medicines(text: str, role: Role) -> Iterator[Block]:
    cells = [each.text for each in segments(text)]
    text = " ".join(text.split())
    if len(cells) > 3 and _kind(text, role) is Kind.MEDICINE:
        yield _row(Row(cells), Kind.MEDICINE, ())
        return
    label = _MEDICINES_LABEL.match(text) or _ACTION_LABEL.match(text)
    action = action_of_title(label[0]) if label and role is Role.MEDICINES else ""
    if label and role_of_title(label[0], is_late=True) is Role.PAST_MEDICINES:
        action = "past"
    if label and (action or label.re is _MEDICINES_LABEL):
        yield Block(label[0].strip())
        text = text[label.end() :]
    for at, order in enumerate(split_orders(text)):
        marker, order = split_marker(order) if at else ("", order)
        lead, colon, rest = order.partition(": ")
        if colon and not action and is_only_an_action(lead) and is_order(rest, is_expected=True):
            yield Block(f"{lead}:", marker=marker)  # "He is to stop these medicines: A, B"
            yield from (Block(each, _kind(each, role)) for each in split_orders(rest))
        else:
            yield Block(order, _kind(order, role), marker=marker, action=action)


def _kind(text: str, role: Role) -> Kind:
    if role not in (Role.MEDICINES, Role.PAST_MEDICINES, Role.INSTRUCTIONS):
        return Kind.SENTENCE
    if _NOTHING.fullmatch(text) or (text[-1] in ":：" and not LEAD_IN.search(text)):
        return Kind.SENTENCE
    if is_order(text, is_expected=role is not Role.INSTRUCTIONS):
        return Kind.MEDICINE
    return Kind.SENTENCE if role is Role.PAST_MEDICINES else Kind.INSTRUCTION


def rewritten(block: Block, text: str, *, is_first: bool) -> Block:
    """The block with English that a clinician has mended. Its marker stays on the first part."""
    kept = replace(block, text=text, starts_line=block.starts_line and is_first, unplaced="")
    kept = kept if is_first else replace(kept, marker="")
    if block.kind is Kind.FIELD:
        label, colon, value = re.split("([:：]|$)", text, maxsplit=1)
        if not block.cells[0]:
            return replace(kept, cells=("", text))
        if not colon:
            return replace(kept, cells=(block.cells[0], text))
        if key := field_of_label(label):
            return replace(kept, field=key, cells=(label.strip(), value.strip()))
        return Block(text, starts_line=kept.starts_line)
    if not block.cells:
        return kept
    cells = tuple(cell.strip() for cell in text.split("|"))
    if len(cells) == len(block.cells):
        return replace(kept, text=CELL_SEPARATOR.join(cells), cells=cells)
    # Its cells no longer stand under the headings.
    if len(cells) > 1:
        return replace(kept, text=CELL_SEPARATOR.join(cells), cells=cells, columns=())
    kind = Kind.MEDICINE if block.kind is Kind.MEDICINE else Kind.SENTENCE
    return replace(kept, kind=kind, cells=(), columns=(), is_header=False)
