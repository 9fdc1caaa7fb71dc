"""Telling a section's heading from a line of text."""

import re
from dataclasses import dataclass

from language.tokens import HAS_HAN
from summaries.characters import narrow
from summaries.columns import is_header
from summaries.markers import shape_of
from summaries.sections import BY_TITLE, KINDS, LABELS, Role, SectionKind, fold_title

_LONGEST_HEADING = 100
_ORNAMENTS = " \t*=#_─━═-"
_NUMERAL = r"(?:\d{1,2}|[IVX]{1,5}|[A-Z]|[一二三四五六七八九十壹貳參肆伍陸柒捌玖拾]{1,3})"
_OPENING = re.compile(
    r"\s*(?P<ornament>[#*=■☑☐◆◇●◎★※▶►▌_─━═-]*)\s*"
    rf"(?P<number>[(\[]\s*{_NUMERAL}\s*[)\]][.、]?|{_NUMERAL}\s*[.、)]|[①-⒛㈠-㈩]|\d{{1,2}}\s)?"
    r"\s*(?P<bracket>[\[【〔《〈<]*)"
)
_CLOSING = re.compile(r"[\]】〔〕》〉>]+\s*[:︰﹕]?|[:︰﹕](?:\s*[\]】〕》〉>]+|\*\*)?")
_SMALL_WORDS = frozenset(["and", "at", "for", "in", "of", "on", "the", "to", "&", "/"])
_SPELT_OUT = " ".join(f"{kind.english} {kind.aliases} {kind.labels}" for kind in KINDS)
# A gloss is made of these. Any other word after a heading is its text.
_TITLE_WORDS = frozenset(
    map(
        fold_title,
        re.findall(
            "[A-Za-z]+",
            f"{_SPELT_OUT} report note record exam care home nursing education health guidance "
            "advice precautions recommendation return visit next clinic other remarks summary",
        ),
    )
)
_ASIDE = re.compile(r"\s*\(([^()]*)\)$")
_CONTINUED = re.compile(r"(?i)cont(?:inued|'?d)?\.?|續")
_CELL_END = re.compile(r"\t| {2,}(?=[A-Za-z\d])")


@dataclass(frozen=True)
class Heading:
    kind: SectionKind | None
    title: str
    length: int  # of the part of the line that is heading
    inline: bool
    numbering: str  # the number's shape, "(0)" for "(14)"
    has_mark: bool  # a colon or brackets
    ornament: str = ""

    @property
    def titles(self) -> tuple[str, str]:
        """In English and in Chinese. An unknown heading has only what was written."""
        if self.kind:
            return self.kind.english, self.kind.chinese
        if parts := _glossed(self.title):
            return parts
        return ("", self.title) if HAS_HAN.search(self.title) else (self.title, "")


def find_heading(line: str, *, after_gap: bool, previous: Heading | None) -> Heading | None:
    """The heading that opens this line, if any.

    `after_gap` says that a blank line or the top of the text comes before. A doubtful
    heading must be written the way the `previous` one was.
    """
    start = narrow(line[:_LONGEST_HEADING])
    opening = _OPENING.match(start)
    assert opening is not None  # every part of it is optional
    closing = _CLOSING.search(start, opening.end())
    closing = _own_cell(line, start, opening.end(), closing) or closing
    if closing is None and len(line.rstrip()) > _LONGEST_HEADING:
        return None
    title = start[opening.end() : closing.start() if closing else None].strip(_ORNAMENTS)
    if not title:
        return None
    length = closing.end() if closing else len(line)
    kind = kind_of_title(title)
    if not kind and (aside := _ASIDE.search(title)):
        # "Laboratory (2024/03/05)": what is in the brackets stays, as the section's first text.
        kind = kind_of_title(title[: aside.start()])
        if kind and not _CONTINUED.fullmatch(aside[1]):
            if line[length:].strip():
                kind = None
            else:
                length = start.index(title) + aside.start()
    rest = narrow(line[length:]).strip(_ORNAMENTS)
    if not rest or (kind and _is_gloss(rest, title, kind)):
        length = len(line)
    heading = Heading(
        kind=kind,
        title=" ".join(title.split()),
        length=length,
        inline=bool(line[length:].strip()) and not (closing and length < closing.start()),
        numbering=shape_of(opening["number"] or ""),
        has_mark=closing is not None,
        ornament=opening["ornament"] or opening["bracket"],
    )
    if heading.ornament in ("☑", "☐") and previous and previous.ornament != heading.ornament:
        return None
    is_bracketed = bool(opening["bracket"]) and closing is not None
    if heading.kind:
        is_bullet = opening["ornament"] in ("-", "*")
        accepted = is_bracketed or _is_known_heading(heading, after_gap and not is_bullet, previous)
    elif opening["bracket"].startswith("【") or opening["ornament"].startswith("##"):
        is_alone = not heading.inline
        accepted = (after_gap and is_alone) or (_could_be_title(title) and (after_gap or is_alone))
    elif previous and _is_styled_like(heading, previous):
        accepted = True
    else:
        accepted = not opening["ornament"] and _is_unknown_heading(
            heading, after_gap, previous, is_bracketed
        )
    return heading if accepted else None


def kind_of_title(title: str) -> SectionKind | None:
    """The section that a title names, in English, Chinese or both."""
    if kind := BY_TITLE.get(fold_title(title)):
        return kind
    if not (parts := _glossed(title)):
        return None
    return BY_TITLE.get(fold_title(parts[1])) if _is_title(parts[0]) else None


def _glossed(title: str) -> tuple[str, str] | None:
    """The English and the Chinese of a title that is written in both."""
    if not HAS_HAN.search(title):
        return None
    english = re.search(r"[A-Za-z][A-Za-z /&,'-]*[A-Za-z]", title)
    if english is None:
        return None
    chinese = (title[: english.start()] + title[english.end() :]).replace("()", "").strip(" /")
    if chinese.startswith("(") and chinese.endswith(")"):
        chinese = chinese[1:-1]
    is_whole = (len(english[0]) > 3 or _is_title(english[0])) and not re.search(
        r"[A-Za-z\d]", chinese
    )
    return (english[0], chinese) if is_whole else None


def _is_title(english: str) -> bool:
    return all(fold_title(word) in _TITLE_WORDS for word in re.findall("[A-Za-z]+", english))


def _is_gloss(rest: str, title: str, kind: SectionKind) -> bool:
    """Whether what follows the heading only repeats it in the other language."""
    if bool(HAS_HAN.search(rest)) == bool(HAS_HAN.search(title)) or len(rest) > 60:
        return False
    other = BY_TITLE.get(fold_title(rest))
    return other is not None and (
        other is kind
        or other.role is kind.role is not Role.RECORD
        or (fold_title(rest) in fold_title(kind.english))
    )


def _own_cell(
    line: str, start: str, title_start: int, closing: re.Match[str] | None
) -> re.Match[str] | None:
    """The gap after a known heading that a form sets beside its text, with no colon."""
    gap = _CELL_END.search(start, title_start)
    if (
        gap is None
        or (closing and closing.start() <= gap.end())
        or kind_of_title(start[title_start:])
    ):
        return None
    title = start[title_start : gap.start()]
    is_table = (
        is_header(re.split(r"\t| {2,}", line.strip()), needs=2) or len(_CELL_END.findall(start)) > 2
    )
    is_label = fold_title(title) in LABELS and title.isascii()
    return gap if kind_of_title(title) and not is_table and not is_label else None


def _is_styled_like(heading: Heading, previous: Heading) -> bool:
    """An unknown heading that is glossed or framed as the one before it was."""
    if heading.inline or heading.numbering != previous.numbering:
        return False
    if parts := _glossed(heading.title):
        is_alike = _glossed(previous.title) is not None and heading.ornament == previous.ornament
        return is_alike and all(map(_could_be_title, parts)) and _is_title_case(parts[0])
    is_framed = len(heading.ornament) > 1 or heading.ornament in ("◆", "◎", "★", "▌", *"[〔《〈<")
    return (
        is_framed
        and heading.ornament[:1] == previous.ornament[:1]
        and _could_be_title(heading.title)
    )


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
