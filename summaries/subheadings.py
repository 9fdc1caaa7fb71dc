"""What a line such as "Hold until the next visit:" says of the medicines under it.

A medicine is checked and printed apart from its list, so each must carry those words itself.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import dropwhile, islice
from typing import NamedTuple

from summaries.blocks import CELL_SEPARATOR, Block, Kind
from summaries.characters import narrow
from summaries.markers import shape_of, split_marker
from summaries.medicines import SHORTHAND, has_dose, starts_with_drug, starts_with_name
from summaries.sections import action_of_title

SHARED_TIMING = re.compile(
    r"(?i)\W*(?:(?:take|in|the|at|only|medications?) )*(as needed|prn|morning|noon|evening|"
    r"bedtime|night)"
    r"(?: (?:medications?|medicines?|meds|only))?\W*"
)
_LOOK_AHEAD = 6  # Blocks; names that no list knows may stand above the first order.
_MEDICINES = r"(?:medications?|medicines?|meds|drugs?)"
_FILLER = re.compile(
    r"(?i)\b(?:(?:the )?patient (?:is to|should|will)|you (?:should|must)|please|"
    r"(?:on|at|upon|after|for) discharge|discharge|(?:at|for|take) home|"
    r"(?:(?:during|on|in) )?(?:this|the) (?:admission|stay|hospitali[sz]ation)|"
    rf"(?:the |these |your )?(?:following |home )?{_MEDICINES}(?: below)?(?: to(?: take)?)?|"
    r"the following|these|short.term)\b|出院"
)
_ONLY_AN_ACTION = re.compile(
    r"(?i)\b(?:(?:stop|discontinu|hold|held|pause|continu|(?:un)?change|new|start|medic|drug|med|"
    r"tak|follow|withh|temporar)\w*|the|home|your?|to|on|do|not|no|longer|any|more|anymore|that|which|is|are|was|"
    r"were|has|have|been|be|should|must|d/?c|use)\b|[停暫繼續新增止使服用藥物品的請勿]|\W"
)
_QUALIFIES = re.compile(
    r"(?i)\b(?:if|when|whenever|unless|until|till|before|after|during|while|only|since|not|never|"
    r"except|every|daily|weekly|needed|left|right|both|resume|restart|taper|next|later|once|"
    rf"tomorrow|tonight|in case)\b|{SHORTHAND}|[若如時前後至勿左右]"
)
# These qualify too, but not in "She was discharged on 3/9 with the following".
_MAY_QUALIFY = re.compile(r"(?i)\b(?:on|for|from) \w|\b(?:start\w*|stop) at\b|\bat \w+$|\d")
_TELLS_OF_DISCHARGE = re.compile(r"(?i)discharged|(?:sent|go|went) home|prescri|transfer|time of")
_BANS = re.compile(r"(?i)\W*(?:avoid|(?:do not|don't|never) (?:use|give|take))\W*").fullmatch
_BY_ITSELF = re.compile(r"(?i)\b(?:take|others?|current|regular|usual|active|routine)\b|其他")
_LETTER = re.compile(r"^[A-H]\. +(?=[A-Z])")  # No marker elsewhere, because of "E. Coli".
_POINTS_DOWN = re.compile(rf"(?i)\bfollowing {_MEDICINES}|{_MEDICINES} below")


class Subheading(NamedTuple):
    action: str | None = None  # None leaves that of the section.
    words: str = ""  # To be added to each order.


def is_only_an_action(title: str) -> bool:
    rest = _ONLY_AN_ACTION.sub("", _FILLER.sub(" ", title))
    return not rest and bool(action_of_title(title))


def read_subheading(title: str) -> Subheading:
    title = _LETTER.sub("", split_marker(narrow(title))[1])
    if timing := SHARED_TIMING.fullmatch(title):
        return Subheading("", _in_words(timing[1].casefold()))
    if _BANS(_FILLER.sub(" ", title)):
        return Subheading("stop")
    if is_only_an_action(title):
        return Subheading(action_of_title(title))
    words = " ".join(_FILLER.sub(" ", re.sub(r"[][()【】]", " ", title)).split()).strip(" :.-=*")
    may_qualify = _MAY_QUALIFY.search(words) and not _TELLS_OF_DISCHARGE.search(title)
    if may_qualify or _QUALIFIES.search(words):
        return Subheading("", words)
    return Subheading(action_of_title(title) or ("" if _BY_ITSELF.search(title) else None))


def _in_words(timing: str) -> str:
    if timing in ("prn", "as needed"):
        return "as needed"
    return f"in the {timing}" if timing in ("morning", "evening") else f"at {timing}"


def governed(blocks: Iterable[Block], heading: Subheading, *, is_list: bool) -> Iterator[Block]:
    """Each medicine with what stands above it. Among instructions, other text ends a list."""
    listed = list(blocks)
    above, shape, is_inline = heading, "", False
    for at, block in enumerate(listed):
        below = (each for each in listed[at + 1 : at + _LOOK_AHEAD] if not each.is_header)
        first = next(below, block)
        if _is_a_subheading(block) and _lists_a_medicine([first, *below]):
            above, is_inline = read_subheading(block.text), not first.starts_line
            shape = "" if _shape(block) == _shape(first) else _shape(block)
            if not above.words or first.kind is not Kind.MEDICINE:
                yield block
            continue
        has_left = (shape and _shape(block) == shape) or (is_inline and block.starts_line)
        if has_left or not (is_list or block.kind is Kind.MEDICINE or block.is_header):
            above = heading if is_list else Subheading()
        if block.kind is Kind.MEDICINE:
            action = heading.action if above.action is None else above.action
            block = replace(_with_words(block, above.words), action=block.action or action or "")
        yield block


def is_a_bare_name(block: Block) -> bool:
    is_short = len(block.text.split()) <= 3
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
        return len(filled) == 1 and is_a_title(filled[0])
    is_numbered = any(map(str.isalnum, block.marker)) and is_only_an_action(block.text)
    if is_numbered or (_LETTER.match(block.text) and not block.text.endswith(".")):
        return True
    is_pointing = _POINTS_DOWN.search(block.text) and ":" not in block.text
    return block.text.endswith((":", "：")) or bool(is_pointing and action_of_title(block.text))


def is_a_title(cell: str) -> bool:
    """Of text across a table, which may as well be a note on the row above."""
    is_named = re.search(rf"(?i)\b{_MEDICINES}\W*$|[:：]$", cell) and not has_dose(cell)
    return bool(is_named or is_only_an_action(cell))


def _with_words(block: Block, words: str) -> Block:
    is_timing = SHARED_TIMING.fullmatch(words)
    said = r"prn|p\.r\.n|needed" if words == "as needed" else words.rpartition(" ")[2]
    if not words or (is_timing and re.search(said, block.text, re.IGNORECASE)):
        return block
    if not block.cells:
        return replace(block, text=f"{block.text.rstrip('.')}{'' if is_timing else ';'} {words}")
    cells, columns = (*block.cells, words), (*block.columns, "Note") if block.columns else ()
    return replace(block, text=CELL_SEPARATOR.join(cells), cells=cells, columns=columns)
