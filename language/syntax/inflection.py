"""The plain form of an English verb or noun. Chinese has no tense or number to tell apart."""

from functools import cache, lru_cache

from language import DATA
from language.starter import starter_terms

_FORMS_FILE = DATA / "syntax" / "irregular-forms.txt"
_VOWELS = "aeiou"


@cache
def _listed(heading: str) -> dict[str, str]:
    """Each form with the first word of its group."""
    lines = (line.partition(":") for line in _FORMS_FILE.read_text("utf-8").splitlines())
    groups = next(rest for name, _colon, rest in lines if name == heading).split(",")
    return {form: forms[0] for forms in map(str.split, groups) for form in forms}


@cache
def _known() -> frozenset[str]:
    return frozenset(row["english"] for row in starter_terms() if row["english"].isalpha())


def stems(word: str) -> list[str]:
    """What a lower-cased word could be a regular form of, the likeliest first."""
    if word.endswith(("ied", "ies")) and len(word) > 4:
        return [word[:-3] + "y", word[:-1]]
    if word.endswith("s") and not word.endswith(("ss", "us", "is")) and len(word) > 3:
        has_e = word.endswith(("sses", "shes", "ches", "xes", "zzes"))
        return [word[:-2], word[:-1]] if has_e else [word[:-1]]
    stem = word.removesuffix("ed") if word.endswith("ed") else word.removesuffix("ing")
    if stem == word or len(stem) < 2 or not any(vowel in stem for vowel in _VOWELS + "y"):
        return []
    if stem[-1] == stem[-2] and stem[-1] not in _VOWELS:
        return [stem, stem[:-1]] if stem[-1] in "lsfzd" else [stem[:-1], stem]
    return [stem + "e", stem]


@lru_cache(maxsize=50_000)
def plain_verb(word: str) -> str:
    """All forms of a verb give the same word, even where the dictionary lacks its plain form."""
    if irregular := _listed("verbs").get(word):
        return irregular
    found = [] if word.endswith(("eed", "ring")) and word in _listed("unchanged") else stems(word)
    if known := next((stem for stem in found if stem in _known()), None):
        return known
    if not found:
        return word if word in _known() or len(word) < 4 else word.removesuffix("e")
    return found[0].removesuffix("e")


@lru_cache(maxsize=50_000)
def singular(word: str) -> str:
    if word in _listed("unchanged") or not word.endswith("s"):
        return _listed("nouns").get(word, word)
    return _listed("nouns").get(word) or next((s for s in stems(word) if s in _known()), word)


def is_inflected_verb(word: str) -> bool:
    """Whether it has the shape of a past form, a participle or a gerund."""
    if word in _listed("verbs"):
        return _listed("verbs")[word] != word
    return word.endswith(("ed", "ing")) and bool(stems(word)) and word not in _listed("unchanged")
