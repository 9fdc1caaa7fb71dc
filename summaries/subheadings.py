"""What a line such as "Hold until the next visit:" says of the medicines under it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from summaries.characters import narrow
from summaries.lead_ins import Item
from summaries.markers import split_marker
from summaries.medicines import SHORTHAND, has_dose, is_order, starts_with_drug
from summaries.pages import Line
from summaries.sections import action_of_title
from summaries.sentences import IMPERATIVES

SHARED_TIMING = re.compile(
    r"(?i)\W*(?:(?:take|in|the|at|only|medications?) )*(as needed|prn|morning|noon|evening|"
    r"bedtime|night)"
    r"(?: (?:medications?|medicines?|meds|only))?\W*"
)
_MEDICINES = r"(?:medications?|medicines?|meds|drugs?)"
_FILLER = re.compile(
    r"(?i)\b(?:(?:(?:the )?patient|s?he) (?:is to|should|will)|you (?:should|must)|please|"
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
    r"tomorrow|tonight|in case|completed|finished|cancell?ed|optional|rescue|standby)\b|"
    rf"{SHORTHAND}|[若如時前後至勿不左右]|備用|需要|必要|超過|[高低大小]於"
)
# These qualify too, but not in "She was discharged on 3/9 with the following".
_MAY_QUALIFY = re.compile(r"(?i)\b(?:on|for|from) \w|\b(?:start\w*|stop) at\b|\bat \w+$|\d")
_TELLS_OF_DISCHARGE = re.compile(r"(?i)discharged|(?:sent|go|went) home|prescri|transfer|time of")
_BANS = re.compile(r"(?i)\W*(?:avoid|(?:do not|don't|never) (?:use|give|take))\W*").fullmatch
_BY_ITSELF = re.compile(r"(?i)\b(?:take|others?|current|regular|usual|active|routine)\b|其他")
_LETTER = re.compile(r"^[A-H]\. +(?=[A-Z])")  # No marker elsewhere, because of "E. Coli".
_POINTS_DOWN = re.compile(
    rf"(?i)\bfollowing {_MEDICINES}|{_MEDICINES} below|\bthe following\W*$|"
    r"(?<![\w%°])(?:以下|下列)|(?:以下|下列)\w{0,4}藥"
)
_VERB = (
    r"(?:(?:please|to|be|do not|don't|never|temporarily|only) )*"
    r"(?:take|taken|use|give|skip|omit|stop|stopped|discontinued?|hold|held|withhold|pause|start|"
    r"begin|restart|resume|continue)(?: taking| using)?(?: it| them| these| (?:the|this) dose)?"
)
_PROVISO = re.compile(
    rf"(?i)\b{_VERB}(?: and [a-z ]{{3,40}}?)? (?:only )?(?:as needed )?"
    r"(?:if|when|for|unless|in case of|parameters?|criteria)"
    r"(?: (?:you|he|she) (?:have|has|are|is|feel|develops?))? ?[:：]$"
)
_NAMES_NO_MEDICINE = re.compile(
    rf"(?i){_VERB}(?:\W*$| (?:if|when|unless|until|till|before|after|for|on|only|while|with)\b)"
).match
# A verb with no object of its own, or no verb: "Stop before surgery", but not "Stop smoking".
_NEEDS_AN_OBJECT = re.compile(
    rf"(?i)(?:{_VERB} )?(?:if|when|until|till|before|after|for|on|from|only|as|at|in|while|during|"
    r"prn|not? (?:longer|needed|to be)|completed|finished|cancell?ed|optional|rescue|standby|"
    r"tomorrow|tonight|every|(?:left|right|both) (?:eye|ear)s?|\d+ (?:day|week|hour)s?)\b|"
    rf"{_VERB}$"
)
# "Home medications", but not "Keep apart from other medications".
_NAMES_MEDICINES = re.compile(
    r"(?i)^(?:medications|medicines|meds|drugs)\b|"
    rf"^(?!.*\b(?:this|with|from|than|before|after)\b).*\b{_MEDICINES}\W*$"
)
_ROUTE = re.compile(r"(?i)oral|topical|inhaled|injections?|eye ?drops|口服藥?|外用藥?|針劑")
_FRAMED = re.compile(r"[(\[【<]([^\W\d][^\d()\[\]]{0,40})[)\]】>]").fullmatch
_LONGEST_TITLE = 10  # Words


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


def is_a_proviso(text: str) -> bool:
    """ "Hold if:" names no medicine, so it and its cases are of the order above."""
    return _PROVISO.fullmatch(text.strip()) is not None


def with_provisos_apart(lines: Iterable[Line]) -> Iterator[Line]:
    """A "Hold if:" at the end of an order's line, as a line under the order."""
    for line in lines:
        found = _PROVISO.search(line.text.rstrip()) if len(line.text) < 300 else None
        if found and has_dose(order := line.text[: found.start()]):
            yield from (line._replace(text=order), Line(found[0]))
        else:
            yield line


def as_a_clause(proviso: str, cases: Iterable[str]) -> str:
    """Any one of the cases is enough, unless the list says otherwise."""
    listed = re.sub(r",? (and|or) or ", r" \1 ", " or ".join(each.rstrip(".,;") for each in cases))
    return f"{re.sub('(?i)(?:parameters?|criteria)$', 'if', proviso[:-1].strip())} {listed}"


def may_head(line: str, *, is_list: bool = True) -> bool:
    """Whether a line with no colon could be said of the medicines below it."""
    text = split_marker(narrow(line))[1].strip("-*=_ ")
    if framed := _FRAMED(text):
        if text[0] != "(":
            return not starts_with_drug(framed[1])
        return is_only_an_action(framed[1])
    words = re.findall(r"[a-z]+", text.casefold())
    if not text[:1].isalpha() or text[0].islower() or len(words) > _LONGEST_TITLE:
        return False
    if re.search(r"[:|\t☑☐]|[.,;。]$|\S   ", text) or has_dose(text):
        return False
    if any(map(starts_with_drug, words)):
        return False
    if not words:
        is_said = bool(_QUALIFIES.search(text) or action_of_title(text) or _ROUTE.fullmatch(text))
        return is_said if is_list else is_said and "藥" in text and "請" not in text
    if SHARED_TIMING.fullmatch(text) or is_only_an_action(text) or _ROUTE.fullmatch(text):
        return True
    if is_of_several(text):
        return is_list or bool(action_of_title(text))
    has_own_order = not is_list and ("," in text or not IMPERATIVES.isdisjoint(words[2:]))
    return _NEEDS_AN_OBJECT.match(text) is not None and not has_own_order


def with_colons(items: Sequence[Item], *, is_list: bool) -> Iterator[Item]:
    """A subheading gets the colon that it lacks, where the layout leaves no doubt of it."""
    styles = set()
    for above, item, below in zip([None, *items], items, [*items[1:], None], strict=False):
        if below and item.words[-1] not in ":：.。" and is_order(below.words, is_expected=is_list):
            is_inner = above is not None and item.depth > above.depth
            is_over = below.depth > item.depth + 1 and not is_inner
            style = (item.shape, item.words.split()[0].isupper())
            is_alike = style in styles and (style[1] or item.shape not in ("", below.shape))
            is_first = re.sub(r"\D", "", split_marker(below.text)[0]) == "1" and not is_inner
            is_set_off = above is None or (item.after_gap and not below.after_gap)
            is_a_topic = is_list and is_over and not is_order(item.words, is_expected=True)
            if (is_a_topic and len(item.words.split()) <= 3) or (
                may_head(item.text, is_list=is_list)
                and (is_over or is_alike or is_first or is_set_off)
            ):
                styles.add((item.shape, style[1] and not below.words.isupper()))
                framed = _FRAMED(item.text)
                item = item._replace(text=f"{framed[1] if framed else item.text}:")
        yield item


def _in_words(timing: str) -> str:
    if timing in ("prn", "as needed"):
        return "as needed"
    return f"in the {timing}" if timing in ("morning", "evening") else f"at {timing}"


def is_of_several(text: str) -> bool:
    return bool(_NAMES_MEDICINES.search(text) or _POINTS_DOWN.search(text))


def is_a_title(cell: str) -> bool:
    """Of text across a table, which may as well be a note on the row above."""
    is_named = (cell.endswith((":", "：")) or is_of_several(cell)) and not has_dose(cell)
    return is_named or is_only_an_action(cell)


def lacks_a_medicine(text: str) -> bool:
    """On the sheet, "Hold if dizzy" would stand far from the order that it follows."""
    if _NAMES_NO_MEDICINE(text) is None or text.endswith((":", "：")) or is_of_several(text):
        return False
    return not any(map(starts_with_drug, re.findall(r"[a-z]+", text.casefold())))


def is_marked_as_a_title(text: str) -> bool:
    """By its letter, its colon, or its pointing to the medicines below."""
    if _LETTER.match(text) and not text.endswith("."):
        return True
    is_pointing = _POINTS_DOWN.search(text) and ":" not in text
    return text.endswith((":", "：")) or bool(is_pointing and action_of_title(text))
