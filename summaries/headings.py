"""Telling a section's heading from a line of text."""

import re
from dataclasses import dataclass

from summaries.characters import HAN, HAS_HAN, narrow
from summaries.sections import BY_TITLE, LABELS, SectionKind, fold_title

_LONGEST_HEADING = 100
_NUMERAL = r"(?:\d{1,2}|[IVX]{1,5}|[A-Z]|[一二三四五六七八九十壹貳參肆伍陸柒捌玖拾]{1,3})"
_OPENING = re.compile(
    r"\s*(?P<ornament>[#*=■□◆◇●◎★※_-]*)\s*"
    rf"(?P<number>[(\[]\s*{_NUMERAL}\s*[)\]][.、]?|{_NUMERAL}\s*[.、)]|[①-⒛㈠-㈩]|\d{{1,2}}\s)?"
    r"\s*(?P<bracket>[\[【〔《〈<]*)"
)
_CLOSING = re.compile(r"[\]】〔〕》〉>]+\s*[:︰﹕]?|[:︰﹕](?:\s*[\]】〕》〉>]+|\*\*)?")
_LATIN_RUN = re.compile(f"[^{HAN}]+")
_SMALL_WORDS = frozenset(["and", "at", "for", "in", "of", "on", "the", "to", "&", "/"])


@dataclass(frozen=True)
class Heading:
    kind: SectionKind | None
    title: str
    length: int  # of the part of the line that is heading
    inline: bool
    numbering: str  # the number's shape, "(0)" for "(14)"
    has_mark: bool  # a colon or brackets


def find_heading(line: str, *, after_gap: bool, previous: Heading | None) -> Heading | None:
    """The heading that opens this line, if any.

    `after_gap` says that a blank line or the top of the text comes before. A doubtful
    heading must be written the way the `previous` one was.
    """
    start = narrow(line[:_LONGEST_HEADING])
    opening = _OPENING.match(start)
    assert opening is not None  # every part of it is optional
    closing = _CLOSING.search(start, opening.end())
    if closing is None and len(line.rstrip()) > _LONGEST_HEADING:
        return None
    title = start[opening.end() : closing.start() if closing else None].strip(" \t*=#_-")
    if not title:
        return None
    length = closing.end() if closing else len(line)
    heading = Heading(
        kind=kind_of_title(title),
        title=" ".join(title.split()),
        length=length,
        inline=bool(line[length:].strip()),
        numbering=_shape(opening["number"] or ""),
        has_mark=closing is not None,
    )
    is_bracketed = bool(opening["bracket"]) and closing is not None
    if heading.kind:
        is_bullet = opening["ornament"] in ("-", "*")
        accepted = is_bracketed or _is_known_heading(heading, after_gap and not is_bullet, previous)
    elif opening["bracket"].startswith("【") or opening["ornament"].startswith("##"):
        is_alone = not heading.inline
        accepted = (after_gap and is_alone) or (_could_be_title(title) and (after_gap or is_alone))
    else:
        accepted = not opening["ornament"] and _is_unknown_heading(
            heading, after_gap, previous, is_bracketed
        )
    return heading if accepted else None


def kind_of_title(title: str) -> SectionKind | None:
    """The section that a title names, in English, Chinese or both."""
    if kind := BY_TITLE.get(fold_title(title)):
        return kind
    if not HAS_HAN.search(title):
        return None
    chinese = BY_TITLE.get(fold_title(_LATIN_RUN.sub("", title)))
    english = BY_TITLE.get(fold_title(HAS_HAN.sub("", title)))
    return chinese if english else None


def _is_known_heading(heading: Heading, after_gap: bool, previous: Heading | None) -> bool:
    title = heading.title
    if not heading.has_mark and (title[-1] in ".,;。" or (title.islower() and not after_gap)):
        return False  # the tail of a wrapped sentence: "... without\ncomplications."
    if heading.inline and fold_title(title) == "pe":
        return False  # "PE: on heparin" is a pulmonary embolism.
    is_label = fold_title(title) in LABELS or (heading.inline and bool(HAS_HAN.search(title)))
    if not is_label or previous is None:
        return True
    if heading.numbering:
        return heading.numbering == previous.numbering or (after_gap and not heading.inline)
    if not heading.inline:
        return heading.has_mark or after_gap or not previous.has_mark
    is_emphatic = (title.isupper() and len(title) > 3) or bool(HAS_HAN.search(title))
    return after_gap or (not previous.numbering and (previous.inline or is_emphatic))


def _is_unknown_heading(
    heading: Heading, after_gap: bool, previous: Heading | None, is_bracketed: bool
) -> bool:
    title = heading.title
    if not _could_be_title(title):
        return False
    is_chinese = bool(HAS_HAN.search(title))
    if heading.numbering:
        return (
            previous is not None
            and heading.numbering == previous.numbering
            and is_chinese == bool(HAS_HAN.search(previous.title))
            and not heading.inline
            and (heading.has_mark or (is_chinese and after_gap))
        )
    if not after_gap:
        return False
    if heading.inline:
        # Capitals alone would make a heading of "WBC: 9800".
        is_shouted = title.isupper() and max(map(len, title.split())) > 5
        return is_shouted and previous is not None and previous.title.isupper()
    if heading.has_mark:
        return is_bracketed or is_chinese or _is_title_case(title)
    return (
        previous is not None and not previous.has_mark and previous.title.isupper()
    ) and title.isupper()


def _could_be_title(title: str) -> bool:
    return (
        len(title.split()) <= 6
        and len(HAS_HAN.findall(title)) <= 12
        and re.fullmatch(r"[^\W\d_](?:[^\W\d_]|[ /&'、()-])+", title) is not None
    )


def _is_title_case(title: str) -> bool:
    first, *rest = title.split()
    return first[0].isupper() and (
        len(rest) <= 1 or all(not word[0].islower() or word in _SMALL_WORDS for word in rest)
    )


def _shape(number: str) -> str:
    number = re.sub(r"[\d①-⒛]+", "0", "".join(number.split()))
    return re.sub(f"[{HAN}]+", "一", re.sub("[A-Z]+", "A", number))
