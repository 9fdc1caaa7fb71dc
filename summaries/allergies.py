"""The things that a patient is allergic to, as the summary writes them."""

import re
from collections.abc import Iterable, Iterator

from summaries.blocks import Block
from summaries.boxes import ANY_BOX, EMPTY, with_plain_boxes
from summaries.characters import narrow
from summaries.medicines import starts_with_drug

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
    r"(?:no|not|none|nil|never|nk[dfm]?a|n/?a|den(?:y|ied|ies)|negative|without)\b|"
    r"unknown\b(?! (?:antibiotic|drug|medic|pain|analgesic|cold)(?!\w* allerg))|"
    r"無(?!花果)|否|不詳|不明(?![的藥抗])|未|沒有|\W*$|"
    r".{0,30}(?:\(-\)|: ?(?:none|nil|no|denied|無))\W*$"
)
_EXCEPTION = re.compile(r"(?i),? \b(?:except(?: for| to)?|but|other than|apart from|besides)\b ")
_REACTION = re.compile(
    r"(?i)(?:(?:severe|mild|skin|lip|facial|eyelid|throat|gi|with) )*"
    r"(?:rash|hives|urticaria|itch|pruritus|swelling|edema|angioedema|anaphyla|shock|nausea|vomit|"
    r"dyspnea|wheez|diarrhea|upset|cough|fever|sjs|stevens|which|caus|reaction|in \d|since|"
    r"tolerat|(?:he|she|it) (?!is (?:also )?allergic)|[皮紅]疹|休克|癢)"
)
_SEPARATOR = re.compile(r"(?i)(?:[;,、。\n]|\.(?: |$)| and | & )(?![^()]*\))")
_NOT_THE_PATIENTS = re.compile(
    r"(?i)\b(?:no|not|never|den(?:y|ied|ies)|without|negative|if|whether|watch|monitor|risk|"
    r"prevent|signs?|mother|father|sister|brother|son|daughter|wife|husband|family)\b|"
    r"[無否未若如父母]|沒有|不曾"
)
_NEW_CLAUSE = re.compile(
    r"(?i)[.;\n。]|\b(?:but|so|except|said|says|stated|reported)\b|但|"
    r"(?:,|\band) (?=(?:he|she|the patient|is|was|has|had) )"
)
_IN_PROSE = re.compile(
    r"(?i)\b(?:(?:drug |food )?allerg(?:y|ies)(?: history| hx)? ?:|(?:drug|food) allergy ?\(|"
    r"(?:allerg(?:ic|y|ies)|hypersensitiv\w+|anaphyla\w+)(?: reactions?| shock| history)? to )|"
    r"過敏史? ?:"
)
_END_OF_LIST = re.compile(
    r"(?i),? \b(?:so|but|thus|hence|who|was|were|is|we|developed|occurred|on|during|after|"
    r"and (?:was|has|had))\b"
)
_NAMED_FIRST = re.compile(
    r"(?i)\b(?P<names>[a-z]{3,30}(?:(?:, | and | or |/)[a-z]{3,30}){0,4})"
    r"(?: allerg(?:y|ies)\b(?! test)|[ -](?:induced|related) "
    r"(?:anaphyla|angioedema|urticaria|sjs|stevens|dress|toxic epidermal|drug (?:eruption|rash)))|"
    r"對(?P<chinese>[^,;。對無不未沒]{1,30}?)(?:有|會)?過敏"
)
# In "nasal allergy" and "known allergy", the word before is no allergen.
_ALLERGEN = re.compile(
    r"(?i)sulfa|nsaids?|contrast|iodine|latex|tape|seafood|shellfish|shrimp|crab|fish|egg|milk|"
    r"(?:pea)?nut|soy|wheat|mango"
)
_DENIED_AFTER = re.compile(
    r"(?i)[ :(]*(?:-\)|(?:(?:was|is) )?(?:no|not|none|denied|negative|ruled out|excluded)\b)"
)
_AFTER_THE_NAME = re.compile(r" ?(?:[(:,|→]|-+>| - )")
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


def stated_allergies(blocks: Iterable[Block]) -> list[str]:
    """Of the blocks of an allergy field, section or table."""
    return read_allergies("\n".join(map(_statement, blocks)))


def allergies_in_prose(text: str) -> Iterator[str]:
    """Those that another section labels or states."""
    text = narrow(text)
    for found in _IN_PROSE.finditer(text):
        rest = text[found.end() : found.end() + _LONGEST].lstrip(" ")
        rest = re.split(r"\n|\.(?: |$)|  ", rest)[0]
        if found[0].endswith(" "):
            rest = _END_OF_LIST.split(rest)[0]
        if _is_the_patients(found):
            yield from read_allergies(rest.partition(")")[0] if found[0].endswith("(") else rest)
    for found in filter(_is_the_patients, _NAMED_FIRST.finditer(text)):
        if found["chinese"]:
            yield from re.split("[、及和與]", found["chinese"].strip())
        elif not _DENIED_AFTER.match(text, found.end()):
            names = re.split(", | and | or |/", found["names"])
            yield from (it for it in names if starts_with_drug(it) or _ALLERGEN.fullmatch(it))


def untold_allergies(allergies: Iterable[str], blocks: Iterable[Block]) -> list[str]:
    """Those that the blocks do not state, by their whole names. A denial states nothing."""
    told = set(map(allergen, stated_allergies(blocks)))
    return [each for each in allergies if allergen(each) not in told]


def allergen(allergy: str) -> str:
    """Its name without the reaction, in lower case."""
    return _AFTER_THE_NAME.split(allergy)[0].casefold()


def _is_the_patients(found: re.Match[str]) -> bool:
    before = _NEW_CLAUSE.split(found.string[max(0, found.start() - 80) : found.start()])[-1]
    return not (_NOT_THE_PATIENTS.search(before) or before.rstrip().endswith(EMPTY))


def _statement(block: Block) -> str:
    if block.is_header or block.ticked is False:
        return ""
    if block.field:
        return block.cells[1] if block.field == "allergies" else ""
    first, *others = [cell for cell in block.cells if cell] or [block.text]
    return f"{first} ({', '.join(others)})" if others else first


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
