"""The things that a patient is allergic to, as the summary writes them."""

import re
from collections.abc import Iterable, Iterator

from summaries.boxes import ANY_BOX, EMPTY, with_plain_boxes
from summaries.characters import narrow

_LABEL = re.compile(
    r"(?i)^(?:(?:known|drugs?|foods?|medications?|others?|allerg(?:y|ies|ens?)|history|hx|yes|and|"
    r"藥物|食物|其他|過敏|[史有]|[記紀]錄)[ /()]*)+(?::|$|(?<=[s有]),)"
)
_ALLERGIC = re.compile(
    r"(?i)\b(?:allerg(?:ic|y|ies)(?: history| reactions?)?|hypersensitiv\w+|intoleran\w+) "
    r"(?:to|of|includes?) "
)
_NONE = re.compile(
    r"(?i)(?:(?:the )?(?:patient|he|she|there) (?:has |is |are |had )?)?"
    r"(?:no|not|none|nil|never|nk[dfm]?a|n/?a|den(?:y|ied|ies)|negative|unknown|without)\b|"
    r"[無否]|不[詳明]|未|沒有|\W*$|.{0,30}(?:\(-\)|: ?(?:none|nil|no|denied|無))\W*$"
)
_EXCEPTION = re.compile(r"(?i),? \b(?:except(?: for| to)?|but|other than|apart from|besides)\b ")
_REACTION = re.compile(
    r"(?i)(?:(?:severe|mild|skin|lip|facial|eyelid|throat|gi|with) )*"
    r"(?:rash|hives|urticaria|itch|pruritus|swelling|edema|angioedema|anaphyla|shock|nausea|vomit|"
    r"dyspnea|wheez|diarrhea|upset|cough|fever|sjs|stevens|which|caus|reaction|in \d|since|"
    r"(?:he|she|it) (?!is (?:also )?allergic)|[皮紅]疹|休克|癢)"
)
_SEPARATOR = re.compile(r"(?i)(?:[;,、。\n]|\.(?: |$)| and | & )(?![^()]*\))")
_NOT_THE_PATIENTS = re.compile(
    r"(?i)\b(?:no|not|never|den(?:y|ied|ies)|without|if|whether|mother|father|sister|brother|"
    r"son|daughter|wife|husband|family)\b"
)
_IN_PROSE = re.compile(
    r"(?i)\b(?:(?:drug |food )?allerg(?:y|ies)(?: history| hx)? ?:|allerg(?:ic|y) to )|過敏史? ?:"
)
_LONGEST = 200


def read_allergies(text: str) -> list[str]:
    """The items of an allergy field or section. A statement that there are none gives none."""
    items: list[str] = []
    for part in _parts(narrow(with_plain_boxes(text[:5000]))):
        if items and _REACTION.match(part):
            items[-1] += f", {part}"
        else:
            items.append(part)
    return list(dict.fromkeys(item[:_LONGEST] for item in items))


def allergies_in_prose(text: str) -> Iterator[str]:
    """Those that another section labels or states."""
    text = narrow(text)
    for found in _IN_PROSE.finditer(text):
        before = re.split(r"[.;\n]", text[max(0, found.start() - 80) : found.start()])[-1]
        rest = re.split(r"\n|\.(?: |$)|  ", text[found.end() : found.end() + _LONGEST].lstrip(" "))[
            0
        ]
        if found[0].endswith(" "):
            rest = re.split(
                r"(?i),? \b(?:so|but|thus|hence|who|was|were|is|we|and (?:was|has|had))\b", rest
            )[0]
        if not (_NOT_THE_PATIENTS.search(before) or before.rstrip().endswith(EMPTY)):
            yield from read_allergies(rest)


def untold_allergies(allergies: Iterable[str], lines: Iterable[str]) -> list[str]:
    """Those whose first word stands in none of the lines."""
    written = " ".join(lines).casefold()
    return [each for each in allergies if each.split()[0].casefold() not in written]


def _parts(text: str) -> Iterator[str]:
    text = ANY_BOX.sub(";", re.sub(f"{EMPTY}[^☑☐\n]*", ";", text))
    for statement in re.split(r"[;\n。](?![^()]*\))|\.(?: |$)(?=[A-Z]|$)", text):
        statement, *exceptions = _EXCEPTION.split(statement)
        is_denied = False
        for part in _SEPARATOR.split(statement):
            part = _unlabelled(part)
            # "No allergy to penicillin, sulfa or latex" denies them all.
            is_denied = is_denied or bool(_NONE.match(part) and _ALLERGIC.search(part))
            if not is_denied and not _NONE.match(part):
                yield _ALLERGIC.split(part)[-1]
        for exception in exceptions:
            parts = map(_unlabelled, _SEPARATOR.split(_ALLERGIC.split(exception)[-1]))
            yield from (part for part in parts if not _NONE.match(part))


def _unlabelled(part: str) -> str:
    part = re.sub(r"^and ", "", " ".join(part.split()))
    for _nested in range(2):
        part = _LABEL.sub("", part).strip(" .-:")
    return part
