"""A rough part of speech for each word of chart English."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache

from language import DATA
from language.starter import starter_terms
from language.syntax.words import POSSESSIVE, PRONOUN, is_placeholder

_KINDS_FILE = DATA / "syntax" / "word-kinds.txt"
_ENDINGS = (
    ("ly", "adverb"),
    ("ed", "participle"),
    ("ing", "gerund"),
    *((ending, "adjective") for ending in ("al", "ic", "ous", "ive", "ble", "ar", "ful", "less")),
)
LONGEST_EXPRESSION = 4
VERB_MARK = "^"  # On a word that is used as a verb, and on the "to" before one.
NOMINAL = frozenset(
    {"noun", "adjective", "determiner", "slot", "number", "side", "modifier", "period"}
)
AUXILIARY = frozenset({"be", "have", "modal"})
VERBAL = frozenset({"verb", "participle", "gerund", *AUXILIARY})
_BEFORE_NOUNS = frozenset({"determiner", "side", "adjective", "modifier"})
_CLAUSE_OPENERS = frozenset({"start", ",", ";", "linker", "conjunction"})
# After these, "to" is followed by a verb, whatever else that word can be.
_TAKES_INFINITIVE = re.compile(
    r"(?:advis|ask|agree|attempt|continu|decid|educat|encourag|fail|hesitat|hop|instruct|lik|need|"
    r"plan|prefer|refus|remember|remind|suggest|tend|want|wish)(?:e?[ds]?|ned|ing)|"
    r"began|chose|forgot|how|not|taught|told|tr(?:y|ied)"
).fullmatch


@cache
def listed_kinds() -> dict[str, str]:
    """Closed classes and irregular words. An expression's words are joined by underscores."""
    lines = (line.partition(":") for line in _KINDS_FILE.read_text("utf-8").splitlines())
    return {word: kind for kind, _colon, words in lines for word in words.split()}


@cache
def _verb_stems() -> frozenset[str]:
    """A word can be a verb if the dictionary has its past form."""
    words = (row["english"] for row in starter_terms() if row["class"] == "WORD")
    return frozenset(stem for word in words for stem in stems_of(word)) | {"follow_up"}


def stems_of(past: str) -> list[str]:
    """What a regular past form could be the past of."""
    if not (past.endswith("ed") and past.isalpha() and len(past) > 4):
        return []
    if past.endswith("ied"):
        return [past[:-3] + "y"]
    return [past[:-1], past[:-2], *([past[:-3]] if past[-3] == past[-4] else [])]


def kind_alone(token: str) -> str:
    if token in (PRONOUN, POSSESSIVE):
        return "pronoun" if token == PRONOUN else "determiner"
    if token.startswith("@DATE"):
        return "time"
    if is_placeholder(token):
        return "number" if token.startswith("@NUMBER") else "slot"
    if token.endswith(VERB_MARK) and token[0].isalpha():
        return "preposition" if token == f"to{VERB_MARK}" else "verb"
    if listed := listed_kinds().get(token):
        return listed
    if not token[0].isalnum():
        return token
    endings = (kind for end, kind in _ENDINGS if token.endswith(end) and len(token) > len(end) + 1)
    return next(endings, "noun")


@lru_cache(maxsize=50_000)
def carries_meaning(token: str) -> bool:
    """False for the small words that a translation may leave out."""
    kind = kind_alone(token)
    is_word = token.removesuffix(VERB_MARK).isalpha()
    return is_word and kind in ("noun", "adjective", "modifier", "participle", "gerund", "verb")


def word_kinds(tokens: Sequence[str], known: Sequence[str] = ()) -> list[str]:
    """`known` gives the kinds that are already settled, and "" for the others."""
    kinds = [kind_alone(token) for token in tokens]
    for index, kind in enumerate(known):
        kinds[index] = kind or kinds[index]
    before, before_token, has_verb = "start", "", False
    for index, token in enumerate(tokens):
        if not (known and known[index]):
            after = kinds[index + 1] if index + 1 < len(kinds) else "end"
            kinds[index] = _in_context(token, kinds[index], before, before_token, after, has_verb)
            if kinds[index] in ("noun", "adjective") and _is_infinitive(tokens, index):
                kinds[index] = "verb"
        has_verb = kinds[index] in VERBAL or (has_verb and kinds[index] not in _CLAUSE_OPENERS)
        if kinds[index] not in ("adverb", "not") and token != "@NUMBER_list":
            before, before_token = kinds[index], token
    return kinds


def _is_infinitive(tokens: Sequence[str], index: int) -> bool:
    is_after_to = index > 1 and tokens[index - 1] == "to" and tokens[index].isalpha()
    return is_after_to and bool(_TAKES_INFINITIVE(tokens[index - 2].removesuffix(VERB_MARK)))


def _in_context(
    token: str, kind: str, before: str, before_token: str, after: str, has_verb: bool
) -> str:
    takes_noun = after in NOMINAL and after != "determiner"
    if token == POSSESSIVE and not (after in NOMINAL or after in ("participle", "gerund")):
        return "pronoun"
    if token in ("about", "around", "approximately", "nearly") and after == "number":
        return "determiner"
    if token == "once" and before in _CLAUSE_OPENERS and after in (*NOMINAL, "pronoun"):
        return "subordinator"
    if kind == "adverb" and after in ("adjective", "modifier") and before not in AUXILIARY:
        return "adjective"
    if token == "do" and before_token == "to":
        return "verb"
    if kind == "particle":
        return kind if before in VERBAL else "noun"
    if kind == "modifier":
        is_predicate = before in ("be", "pronoun") or not takes_noun
        verb = "gerund" if token.endswith("ing") else "participle"
        return verb if is_predicate and before not in _BEFORE_NOUNS else kind
    if kind in ("participle", "gerund", "verb") and before in _BEFORE_NOUNS and takes_noun:
        return "modifier"
    if kind == "gerund" and before in _BEFORE_NOUNS:
        return "noun"
    if kind == "participle" and takes_noun and before_token != "to":
        after_verb = before in ("verb", "participle") or (before == "have" and after == "noun")
        return "modifier" if after_verb or before in ("preposition", "start") else kind
    if kind == "gerund":
        if before == "be" or after in ("determiner", "side", "number"):
            return kind
        if before in ("subordinator", "preposition", ","):
            return kind if after in ("slot", "preposition") else "noun"
        return kind if before in NOMINAL and after == "preposition" and has_verb else "noun"
    if kind in ("noun", "adjective") and _is_used_as_verb(token, before, before_token, after):
        return "verb"
    return kind


def _is_used_as_verb(token: str, before: str, before_token: str, after: str) -> bool:
    if before == "modal":
        return True
    if token not in _verb_stems() and token.removesuffix("s") not in _verb_stems():
        return False
    if before == "pronoun" and before_token != POSSESSIVE:
        return True
    # An adverb counts as one: "take sugar and check again in 15 minutes".
    has_object = after in ("determiner", "slot", "side", "number", "adverb")
    if before_token == "to" or before in _CLAUSE_OPENERS:
        return has_object and not token.endswith("s") and token != "follow_up"
    # Broken grammar: "biopsy was perform on".
    return before == "be" and after in ("preposition", ".", "end") and token[-1] != "s"
