"""Mending lines that were wrapped mid-sentence, while lists and laboratory runs stay lines."""

import re
from collections.abc import Iterator, Sequence

from language.tokens import HAS_HAN
from summaries.characters import narrow
from summaries.lead_ins import points_down
from summaries.markers import shape_of, split_marker
from summaries.medicines import (
    goes_on,
    has_dose,
    has_frequency,
    is_order,
    starts_with_drug,
    starts_with_name,
)
from summaries.pages import Line
from summaries.sections import Role
from summaries.sentences import (
    IMPERATIVES,
    LEADING_ABBREVIATIONS,
    SENTENCE_OPENERS,
    ends_with_abbreviation,
    word_set,
)
from summaries.subheadings import is_a_proviso, may_head

_NARROWEST_PAGE = 36
_WIDEST_PAGE = 160
LONGEST_ORDER = 12  # Lines
_MEDICINES = (Role.MEDICINES, Role.PAST_MEDICINES)
_ORDERS = (*_MEDICINES, Role.INSTRUCTIONS)

# No line of a list ends with one of these.
_DANGLING = word_set(
    "a an the of in on at to for from with without by and or but nor as than that which who "
    "was were is are be been has have had his her our their no not denied denies s/p r/o due "
    "under after before since until during because about into via over showed revealed "
    "received underwent including he she we left right bilateral if unless stage grade type "
    "above below exceeds every per till when while except between within"
)
_PROSE = word_set(
    "the he she we it they his her this was were is are has had have been patient showed "
    "revealed denied received underwent will should"
)
_CONTINUING = word_set("and or but with without of to for in on at from by which than then after")
_LINKS = word_set("with or of to by then for not + -> →")
_FURTHER = re.compile(
    r"(?:Then|After|Followed|Max|RX \*|Take|Sig|Increase|Decrease|Reduce|May|Week|Day)"
)
_NUMBERED = re.compile(r"\(?(\d{1,2})(?:\.(?!\d)|[)、])\s*\S")
_LABEL = re.compile(r"[^\W\d_][\w /&'()-]{0,30}:")
_UNIT = re.compile(
    r"(?:m?g|mcg|kg|ml|cc|[cm]m|mmhg|meq|mmol|i?u|units?|tabs?|times|(?:minute|hour|day|week|"
    r"month|year)s?)\b"
    r"|[%#/]",
    re.IGNORECASE,
)
_QUANTITY = re.compile(rf"[\d.]+ ?(?:{_UNIT.pattern})", re.IGNORECASE)
_DOSING = re.compile(r"(?:q\.?\d+\.?h|q\.?o?\.?d|[btq]\.?i\.?d|p\.?r\.?n|p\.?o|hs|ac|pc)\b", re.I)
_FINISHED = re.compile(r"[.!?。:][\"'”)」]*$")
_TABULAR = re.compile(r"\t|\S {3,}\S+ {3}|\|")


def mend_lines(lines: Sequence[Line], role: Role, *, is_list: bool) -> Iterator[list[Line]]:
    """Group a section's lines into the lines its author meant. Blank lines are dropped."""
    widths = [line.indent + len(line.text.rstrip()) for line in lines]
    page_width = max(widths, default=0)
    may_be_wrapped = _NARROWEST_PAGE <= page_width <= _WIDEST_PAGE and not is_list
    group: list[Line] = []
    previous = ""
    in_prose = False
    next_number = 1
    for index, line in enumerate(lines):
        text = narrow(line.text).strip()
        if group and not text and _is_cut_by_gap(previous, lines[index + 1 : index + 2]):
            continue
        if group:
            needed = widths[index - 1] + 1 + len(text.partition(" ")[0])
            is_full = may_be_wrapped and needed > 0.9 * page_width
            is_full = is_full or (line.after_break and in_prose)
            is_apart = not text or (role in _ORDERS and _stands_apart(group, lines, index, role))
            joins = False if is_apart else _by_layout(group, line, role)
            if joins is None:
                joins = _continues(previous, text, is_full, in_prose, next_number)
            if not joins:
                yield group
                group, in_prose = [], False
        if text:
            if not group and (numbered := _NUMBERED.match(text)):
                next_number = int(numbered[1]) + 1
            group.append(line)
            previous, in_prose = text, in_prose or _is_prose(text)
    if group:
        yield group


def _stands_apart(group: Sequence[Line], lines: Sequence[Line], index: int, role: Role) -> bool:
    """ "Hold until the next visit:" is of the medicine below it, unless directions follow it."""
    line, previous = lines[index], group[-1].text.strip()
    text = narrow(line.text).strip()
    is_list = role in _MEDICINES
    if len(group) == 1 and may_head(previous, is_list=is_list) and _names_a_medicine(text):
        return True
    if points_down(previous) and text[0].isupper() and not is_list:
        return True
    if _is_left_open(previous, previous.split()[-1]):
        return False
    below = next((each for each in lines[index + 1 : index + 3] if not each.is_blank), Line(""))
    if is_a_proviso(split_marker(text)[1]):
        return _names_a_medicine(below.text)
    if text[-1] == ":":
        first = split_marker(below.text)[1]
        is_a_title = not text[0].islower() and not has_dose(text)
        is_inner = depth(line) > depth(group[0]) and _names_a_medicine(group[0].text)
        heads = _names_a_medicine(first) if is_inner else not first or starts_with_name(first)
        return is_a_title and heads
    is_flush = depth(line) <= max(depth(group[0]), depth(below))
    is_due = has_frequency(text) and not has_frequency(
        " ".join(each.text for each in group[-LONGEST_ORDER:])
    )
    is_due = is_due and _names_a_medicine(group[0].text)  # "Scanol 1#" still lacks its "PRN".
    may_be_above = is_flush and not is_due and _names_a_medicine(below.text)
    return may_be_above and may_head(text, is_list=is_list)


def _names_a_medicine(text: str) -> bool:
    """A step has no name, and "Potassium > 5.5" is no order."""
    text = split_marker(text)[1]
    is_dosed = has_dose(text) or has_frequency(text)
    is_named = is_dosed or not re.search(r"[<>≤≥≦≧]|\b(?:above|below|over|under|than)\b", text)
    return bool(text) and is_named and not goes_on(text) and is_order(text, is_expected=True)


def _is_cut_by_gap(previous: str, following: Sequence[Line]) -> bool:
    """Double spacing, or a page break that left only a blank line."""
    text = following[0].text.strip() if following else ""
    is_tail = text[:1].islower() or text[:1].isdigit()
    return is_tail and not split_marker(text)[0] and _is_left_open(previous, previous.split()[-1])


def depth(line: Line) -> int:
    text = narrow(line.text).expandtabs()
    return line.indent + len(text) - len(text.lstrip())


def _by_layout(group: Sequence[Line], line: Line, role: Role) -> bool | None:
    """Whether the line goes on with the group, if its place or the section's role settles that."""
    head, text = group[0].text.strip(), line.text.strip()
    (head_marker, item), (marker, rest) = split_marker(head), split_marker(text)
    if role in _MEDICINES and head[-1] in ":：" and starts_with_drug(item):  # Its steps follow.
        return goes_on(rest) and not (marker and shape_of(marker) == shape_of(head_marker))
    if text[0] in "☑☐" or (head[-1] in ":：" and len(group) == 1 and role in _ORDERS):
        return False
    hangs = depth(line) > depth(group[0]) and not group[0].indent
    if role in _MEDICINES:
        is_medicine = bool(head_marker) or is_order(item, is_expected=True)
    else:
        is_medicine = role is Role.INSTRUCTIONS and hangs and is_order(item, is_expected=False)
    is_open_to_cases = any(
        is_a_proviso(split_marker(each.text)[1]) for each in group[-LONGEST_ORDER:]
    )
    if (is_open_to_cases or is_a_proviso(rest)) and _names_a_medicine(item):
        is_next = bool(marker) and shape_of(marker) == shape_of(head_marker) and not hangs
        is_a_case = not (is_next and marker[0].isalnum()) and _is_a_case(group, line)
        if is_a_proviso(rest) or is_a_case:
            return True
    if is_medicine:
        if marker:
            is_nested = depth(line) > depth(group[0]) + 1 and _names_a_medicine(item)
            is_inner = hangs and (is_nested or shape_of(marker) != shape_of(head_marker))
            is_detail = goes_on(rest) or not is_order(rest, is_expected=True)
            return None if _NUMBERED.match(text) and not is_nested else is_inner and is_detail
        above = " ".join(each.text.strip() for each in group[-3:])
        if _is_whole_order(above) and _is_whole_order(text) and not _FURTHER.match(text):
            is_named = is_order(text, is_expected=False)
            if is_named or (text[0].isupper() and not hangs):
                return above.split()[-1] in _LINKS or above.rfind("(") > above.rfind(")")
        if goes_on(text):
            return True
        if hangs:
            return True
        is_open = _is_left_open(above, above.split()[-1]) or above[-1] in ",/"
        return False if starts_with_drug(text) and not is_open else None
    is_item = bool(head_marker) or head[0] in "☑☐"
    if is_item and hangs and not marker and (role in _ORDERS or text[0].islower()):
        return True
    return None


def _is_a_case(group: Sequence[Line], line: Line) -> bool:
    """Whether the line is one more of those listed under "Hold if:"."""
    (above_marker, above), (marker, text) = split_marker(group[-1].text), split_marker(line.text)
    is_alike = shape_of(marker) == shape_of(above_marker) and depth(line) == depth(group[-1])
    is_an_order = text.split()[0].casefold() in IMPERATIVES or _names_a_medicine(text)
    return is_a_proviso(above) or (is_alike and not is_an_order)


def _is_whole_order(text: str) -> bool:
    return has_dose(text) and has_frequency(text)


def _continues(previous: str, text: str, is_full: bool, in_prose: bool, next_number: int) -> bool:
    if split_marker(text)[0] and not _NUMBERED.match(text):
        return False
    if _TABULAR.search(previous) and _TABULAR.search(text):
        return False
    last, first = previous.split()[-1], text.split()[0]
    is_open = _is_left_open(previous, last)
    if numbered := _NUMBERED.match(text):
        # "... on day\n5. He was" is not the fifth item of anything.
        in_sequence = int(numbered[1]) in (1, next_number)
        was_cut = is_open or (is_full and in_prose and not _FINISHED.search(previous))
        return was_cut and not in_sequence
    if last.endswith(":"):
        return is_full and first[0].islower() and not _LABEL.match(text)
    if _FINISHED.search(previous):
        return ends_with_abbreviation(previous) and (
            last[:-1].lower() in LEADING_ABBREVIATIONS
            or first in _CONTINUING
            or ((in_prose or len(last) == 2) and not first[0].isupper())
        )
    if is_open or (last[-1].isdigit() and _UNIT.match(first) and not _LABEL.match(first)):
        return True
    if is_full and last[-1].isalpha() and _QUANTITY.match(text):
        return True
    if _LABEL.match(text) and not (first[0].islower() and (in_prose or is_full)):
        return False
    if first in _CONTINUING or first[0] in ",.;)<>≤≥≦≧" or _DOSING.match(first):
        return True
    if first in SENTENCE_OPENERS or first in ("A", "An", "If"):
        return False
    if first.istitle() and first.lower() in IMPERATIVES:
        return False
    if last[-1] in ",;、":
        is_run = _has_digit(previous) and _has_digit(text)
        return in_prose or is_full or (last[-1] != ";" and not is_run)
    if in_prose or _is_prose(text):
        return (is_full and (in_prose or ":" not in previous)) or first[0].islower()
    if HAS_HAN.match(last[-1]) and HAS_HAN.match(first):
        return "," in previous and text.endswith("。")
    # Neither line reads as prose: two drugs or two results, unless only the case says otherwise.
    if _has_digit(previous) and _has_digit(text) and not (is_full and first[0].islower()):
        return False
    return first[0].islower() and (is_full or not previous[0].islower())


def _is_left_open(line: str, last: str) -> bool:
    if last[-1] in "<>≤≥≦≧＜＞=&~→" and not re.search(r"<\w[^<>]*>$", line):
        return True
    if last in _DANGLING:
        is_answer = line[: -len(last)].rstrip().endswith(":")  # "Smoking: no"
        return not is_answer and not (last in ("left", "right", "bilateral") and ", " in line[-12:])
    return (
        last in ("The", "He", "She", "We", "His", "Her", "No")
        and not line[: -len(last)].rstrip().endswith(":")
    ) or (line.rfind("(") > line.rfind(")") or re.search(r"[a-z]{2}-$", last) is not None)


def _is_prose(text: str) -> bool:
    return not _PROSE.isdisjoint(text.lower().split())


def _has_digit(text: str) -> bool:
    return any(map(str.isdigit, text))
