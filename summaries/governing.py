"""Each medicine with the words of the lines around it that name no medicine themselves.

A medicine is checked and printed apart from its list, so it must carry those words itself. Where
the layout does not show whose they are, each medicine that they may be meant for is marked.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import dropwhile, islice, takewhile

from summaries.blocks import CELL_SEPARATOR, Block, Kind
from summaries.markers import shape_of
from summaries.medicines import has_dose, starts_with_drug, starts_with_name
from summaries.occasions import occasion_in
from summaries.subheadings import (
    SHARED_TIMING,
    Subheading,
    as_a_clause,
    is_a_proviso,
    is_a_title,
    is_marked_as_a_title,
    is_of_several,
    is_only_an_action,
    lacks_a_medicine,
    may_head,
    read_subheading,
)

_LOOK_AHEAD = 6  # Blocks; names that no list knows may stand above the first order.
# Printed under an item of a numbered list, this is the item's own.
_USUAL_NOTE = re.compile(r"(?i)(?:hold (?:if|for|when)|(?:take|give|use) (?!.*(?:needed|only)))")
_HOLDS_NOTES = re.compile(r"(?i)(?:note|remark|comment)s?|備註").fullmatch
_REFERS_UP = re.compile(
    r"(?i)(?:\b(?:numbers?|items?|nos?\.) ?|#|第(?=[\d、,-]+項))"
    r"(?P<numbers>\d\d?(?!\d)(?:(?:[-,、#& ]|and|to|through)+\d\d?(?!\d))*)|"
    r"\bthe (?:above|last (?:two|three))\b|上述|以上藥"
).search
_NOT_TAKEN = ("stop", "hold")


def governed(
    blocks: Iterable[Block], heading: Subheading, headed_occasion: str, *, is_list: bool
) -> Iterator[Block]:
    """Each medicine with what stands above it. Among instructions, other text ends a list."""
    listed = list(_with_provisos_whole(list(blocks)))
    done: list[Block] = []
    above, shape, is_inline, unplaced = heading, "", False, ""
    previous: Block | None = None
    occasion = headed_occasion
    for at, block in enumerate(listed):
        following = [each for each in listed[at + 1 : at + _LOOK_AHEAD] if not each.is_header]
        first = next(iter(following), block)
        has_list = _lists_a_medicine(following)
        order = previous if previous and previous.kind is Kind.MEDICINE else None
        previous, text = block, "".join(block.cells) or block.text
        is_loose = not block.unplaced and _is_loose(block, is_list=is_list)
        if has_list and (
            _is_a_subheading(block) or (is_loose and (not order or is_of_several(text)))
        ):
            above, is_inline, unplaced = read_subheading(text), not first.starts_line, ""
            occasion = occasion_in(text)
            if is_a_bare_name(first) and not starts_with_drug(first.text) and above != heading:
                unplaced = text  # "Avoid:" may be of "Grapefruit" alone.
            shape = "" if _shape(block) == _shape(first) else _shape(block)
            if not above.words or first.kind is not Kind.MEDICINE:
                done.append(block)
            continue
        is_plain = block.kind is not Kind.MEDICINE and block.ticked is None and not block.is_header
        is_stray = is_plain and lacks_a_medicine(text)
        if order and (is_stray or (is_loose and (has_list or block.cells))):
            is_usual = order.marker and not block.marker and _USUAL_NOTE.match(text)
            is_own = is_usual or not block.starts_line or (block.cells and not has_list)
            unplaced = text if is_loose and not is_own else unplaced
            done[-1] = _with_words(done[-1], text)
            done[-1] = done[-1] if is_own else replace(done[-1], unplaced=text)
            previous = order
            continue
        has_left = (shape and _shape(block) == shape) or (is_inline and block.starts_line)
        if has_left or not (is_list or block.kind is Kind.MEDICINE or block.is_header):
            above, unplaced = heading if is_list else Subheading(), ""
            occasion = headed_occasion
        elif has_list and _may_be_a_title(block, first):
            # "Heart" may end the list under "Stop:", or say why one was stopped.
            may_end = order and (above.words or above.action in _NOT_TAKEN)
            says = read_subheading(text)
            unplaced = text if may_end or says.words or says.action in _NOT_TAKEN else unplaced
            occasion = ""
        if is_plain and has_list and block.starts_line:
            occasion = occasion_in(text) or occasion
        if block.kind is Kind.MEDICINE or (block.kind is Kind.INSTRUCTION and has_dose(text)):
            label = re.match(r"([^:：|]+)[:：]", block.text)
            block = replace(block, occasion=(label and occasion_in(label[1])) or occasion)
        if block.kind is Kind.MEDICINE:
            action = heading.action if above.action is None else above.action
            block = replace(
                _with_words(block, above.words),
                action=block.action or action or "",
                unplaced=block.unplaced or unplaced,
            )
            if order and has_dose(order.text) and action in _NOT_TAKEN and _may_be_a_topic(block):
                unplaced = text
        if is_list and block.kind is not Kind.MEDICINE and (reference := _REFERS_UP(text)):
            done = [_referred_to(each, reference, text) for each in done]
        done.append(block)
    return _with_even_rows(done)


def _with_provisos_whole(blocks: list[Block]) -> Iterator[Block]:
    """ "Hold if:" and its cases as one, where a gap or a table has parted them from their order."""
    at = 0
    while at < len(blocks):
        block, at = blocks[at], at + 1
        lead = "".join(block.cells) or block.text
        cases: list[Block] = []
        for each in blocks[at:] if is_a_proviso(lead) else []:
            is_alike = not cases or _shape(each) == _shape(cases[0])
            if each.kind is Kind.MEDICINE or each.is_header or not is_alike:
                break
            cases.append(each)
        if cases:
            text = as_a_clause(lead, ("".join(each.cells) or each.text for each in cases))
            block = Block(text, Kind.INSTRUCTION, True, block.marker, unplaced=text)
            at += len(cases)
        yield block


def _referred_to(block: Block, reference: re.Match[str], text: str) -> Block:
    numbers = re.findall(r"\d+", reference["numbers"] or "")
    if re.search(r"\d ?(?:-|to|through) ?\d", reference[0]):
        numbers = [str(each) for each in range(int(numbers[0]), int(numbers[-1]) + 1)]
    is_meant = not numbers or re.sub(r"\D", "", block.marker) in numbers
    says = read_subheading(text)
    is_changed = block.kind is Kind.MEDICINE and (says.words or says.action in _NOT_TAKEN)
    return replace(block, unplaced=text) if is_meant and is_changed else block


def _is_loose(block: Block, *, is_list: bool) -> bool:
    """A line by itself that speaks of a medicine and names none."""
    if block.kind in (Kind.FIELD, Kind.BOX) or block.is_header or not block.starts_line:
        return False
    filled = list(filter(None, block.cells)) or [block.text]
    return len(filled) == 1 and may_head(filled[0], is_list=is_list or bool(block.cells))


def _may_be_a_topic(block: Block) -> bool:
    """Under "Stop taking", a word that no list knows is taken for a drug's name."""
    is_bare = not (block.marker or block.cells or has_dose(block.text))
    return is_bare and not starts_with_drug(block.text)


def _may_be_a_title(block: Block, below: Block) -> bool:
    """Whatever its words, it is no sentence, and no item of the list below it."""
    if block.kind in (Kind.MEDICINE, Kind.FIELD, Kind.BOX) or block.is_header:
        return False
    is_listed = bool(block.marker) and _shape(block) == _shape(below)
    is_whole = block.text.endswith((".", "。")) or re.search("[:：]", block.text)
    return block.starts_line and not (is_listed or is_whole)


def _with_even_rows(blocks: list[Block]) -> Iterator[Block]:
    """If a row has gained a column for its subheading's words, its whole table has that column."""
    at = 0
    while at < len(blocks):
        first = blocks[at]
        rows = takewhile(lambda it: it.columns and not it.is_header, islice(blocks, at + 1, None))
        table = [first, *rows] if first.is_header else [first]
        columns = max((row.columns for row in table), key=len)
        for row in table:
            if row.columns != columns:
                cells = columns if row.is_header else (*row.cells, "")
                row = replace(row, text=CELL_SEPARATOR.join(cells), cells=cells, columns=columns)
            yield row
        at += len(table)


def is_a_bare_name(block: Block) -> bool:
    is_short = len(block.text.split()) <= 3 and not re.search("[<>≤≥≦≧]", block.text)
    return block.kind is Kind.INSTRUCTION and is_short and starts_with_name(block.text)


def _lists_a_medicine(blocks: list[Block]) -> bool:
    return any(
        block.kind is Kind.MEDICINE for block in islice(dropwhile(is_a_bare_name, blocks), 1)
    )


def _shape(block: Block) -> str:
    return shape_of(block.marker)


def _is_a_subheading(block: Block) -> bool:
    if block.kind in (Kind.MEDICINE, Kind.FIELD, Kind.BOX) or block.is_header:
        return False
    if has_dose(block.text) or starts_with_drug(block.text):
        return False
    if block.cells:
        filled = list(filter(None, block.cells))
        return len(filled) == 1 and is_a_title(filled[0]) and filled[0][0] not in "(（"
    is_numbered = any(map(str.isalnum, block.marker)) and is_only_an_action(block.text)
    return is_numbered or is_marked_as_a_title(block.text)


def _with_words(block: Block, words: str) -> Block:
    is_timing = SHARED_TIMING.fullmatch(words)
    said = r"prn|p\.r\.n|needed" if words == "as needed" else words.rpartition(" ")[2]
    if not words or (is_timing and re.search(said, block.text, re.IGNORECASE)):
        return block
    if not block.cells:
        return replace(block, text=f"{block.text.rstrip('.')}{'' if is_timing else ';'} {words}")
    if block.columns and _HOLDS_NOTES(block.columns[-1]):
        cells = (*block.cells[:-1], "; ".join(filter(None, [block.cells[-1], words])))
        return replace(block, text=CELL_SEPARATOR.join(cells), cells=cells)
    cells, columns = (*block.cells, words), (*block.columns, "Note") if block.columns else ()
    return replace(block, text=CELL_SEPARATOR.join(cells), cells=cells, columns=columns)
