"""Giving each word the form in which the model learns it.

All forms of a verb are one word, apart from the noun that is spelt like it: "discharged" and "to
discharge" are 出院, and "the discharge" may be 分泌物.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Container, Iterator, Sequence
from functools import lru_cache
from itertools import islice, product

from language.analysis import Analysis
from language.clauses import Mood
from language.cues import cue_values, may_open_cue
from language.syntax.inflection import is_inflected_verb, plain_verb, singular
from language.syntax.kinds import is_full_word, kind_alone
from language.syntax.sentence import Syntax
from language.syntax.stretches import LONGEST_STRETCH
from language.syntax.words import OWNING, THERE_IS
from language.text import Language
from translation.smt.phrase.escaping import Tokens
from translation.smt.phrase.tables import Entry

VERB_MARK = "^"  # Also on the "to" before a verb.
# "for" before the verb is 因 and after it 以便, so one that has moved is a word of its own.
# Likewise "and" is 及 between nouns and 並 between verbs, and a comma 、 or ，.
MARK = "~"
MARKED_WHEN_MOVED = frozenset({"for", "with", "in", "on", "at", "by", "to", "of", "from", "over"})

ORDER_MARK = "!"  # On a negation that forbids: 不可, never 未.
SILENT = ""  # A word that Chinese does without: an article, the "was" of "was given".
LINK = "of~"  # 的, between a noun and a phrase that has moved before it.

# The words that the decoder may leave out, where their context says that a translator would.
OPTIONAL = frozenset(
    {*MARKED_WHEN_MOVED, "@POSSESSIVE", "to^", "have^", "do^", "and", "and~", THERE_IS, OWNING}
    | {"a", "is", "was", "be", "been", "has", "had", "it", "this", "that", "which", "as", "any"}
)

_BE = ("is", "was", "be", "been", "being", "am")
_MAY_BE_SILENT = frozenset({"a", "to^", "it", "that", "which", "who"})
_LETTER_A = re.compile(r"(?:(?<=\w )|(?<=[&/-]))A\b")
_POLAR = frozenset({"negation", "doubt", "side"})
_CAUSE = "because~"
_SAME_AS = {
    ("status", "post"): "s/p",
    ("prior", "to"): "before",
    **dict.fromkeys(
        [("due", "to"), ("secondary", "to"), ("owing", "to"), ("because", "of")], _CAUSE
    ),
}
_FORBIDDING = {
    "not": ("不可", "請勿", "不要", "不"),
    "no": ("不可", "禁止"),
    "never": ("切勿", "絕不可"),
    "don't": ("請勿", "不要"),
}
_DESCRIBING = frozenset({"amod", "compound", "prep", "prep_verb"})
_AUXILIARY = frozenset({"aux", "auxpass"})
_NOT_OF_THE_VERB = frozenset("已的過了被")
_HAVING = ("has", "had", "having")
_MOST_VARIANTS = 4


def marked_tokens(analysis: Analysis) -> list[str]:
    """A token for each word of its syntax."""
    words, reading = analysis.syntax.words, analysis.syntax.reading
    tokens = list(map(marked, [word.token for word in words], reading.tags, reading.roles))
    for at, token in enumerate(tokens):
        if token == "a" and is_letter(analysis.text, words[at].start):
            continue
        if token in _MAY_BE_SILENT and _is_silent(token, at, analysis.syntax):
            tokens[at] = SILENT
        elif (
            words[at].token == THERE_IS
            and words[head := reading.heads[at]].token in _BE
            and head > at
        ):
            tokens[at], tokens[head] = SILENT, THERE_IS
        elif token == OWNING and words[at - 1].token.startswith("@NUMBER"):  # "two weeks' time"
            tokens[at] = SILENT
        elif (
            at and token != "to^" and (same := _SAME_AS.get((words[at - 1].token, words[at].token)))
        ):
            tokens[at - 1 : at + 1] = SILENT, same
        elif token in _FORBIDDING and analysis.clause_at(words[at].start).mood is Mood.ORDER:
            tokens[at] += ORDER_MARK
    return tokens if any(tokens) else [word.token for word in words]


def is_letter(text: str, start: int) -> bool:
    """The A of "ward A" is no article."""
    return _LETTER_A.match(text, start) is not None and not text.isupper()


def _is_silent(token: str, at: int, syntax: Syntax) -> bool:
    words, (_states, tags, roles, heads, _sureness) = syntax.words, syntax.reading
    head = heads[at]
    if token == "a":
        return at + 1 < len(words) and not _counts(words[at + 1].token)
    if token == "to^":  # But "is to rest" is 應休息.
        return roles[head] == "xcomp" and words[heads[head]].token not in _BE
    if token == "it":  # The "it" of "it was felt that" stands for nothing.
        following = range(head + 1, min(head + LONGEST_STRETCH, len(words)))
        return roles[at].startswith("nsubj") and any(
            heads[each] == head and roles[each] in ("ccomp", "relcl") for each in following
        )
    is_argument = roles[at] in ("nsubj", "nsubjpass", "dobj")
    return is_argument and tags[at].startswith("W") and roles[head] in ("relcl", "advcl")


def _counts(token: str) -> bool:
    """After these "a" means one: "a week", "a few"."""
    return kind_alone(token) == "period" or token in (
        "few",
        "little",
        "lot",
        "couple",
        "half",
        "bit",
    )


@lru_cache(maxsize=1 << 16)
def marked(token: str, tag: str, role: str) -> str:
    if token in ("and", ","):
        return token if role.endswith("_verb") else token + MARK
    if (token, role) == ("to", "aux"):
        return token + VERB_MARK
    if (token, role) == ("that", "mark") or (token in (*_BE, "do", "did") and role in _AUXILIARY):
        return SILENT
    if not token.isalpha():
        return token
    if tag.startswith("VB") and role not in _DESCRIBING:
        if token in (*_HAVING, "do", "did"):
            return token if role in _AUXILIARY else as_verb(token)
        return token if kind_alone(token) in ("be", "modal") else as_verb(token)
    return singular(token)


@lru_cache(maxsize=1 << 16)
def as_verb(word: str) -> str:
    """A form that says more than the plain verb is kept: "ruled out" is not "rule out"."""
    plain = "have" if word in _HAVING else plain_verb(word)
    if plain == word or not may_open_cue(word, Language.ENGLISH, _POLAR):
        return plain + VERB_MARK
    cues = [cue_values(f"{form} out", Language.ENGLISH) for form in (word, plain)]
    return (plain if cues[0] == cues[1] else word) + VERB_MARK


def unmarked(token: str) -> str:
    return token if token == THERE_IS else token.rstrip(MARK + VERB_MARK + ORDER_MARK) or token


@lru_cache(maxsize=1 << 16)
def carries_meaning(token: str) -> bool:
    """False for the small words that a translation may leave out."""
    if token.endswith(VERB_MARK):
        return token not in ("to^", "have^", "do^")
    return is_full_word(token)


def unmoved(token: str) -> str:
    return token[:-1] if token[-1] == MARK and token[:-1] in MARKED_WHEN_MOVED else token


def known_form(token: str, written: str, vocabulary: Container[str]) -> str:
    """The nearest form that a model has. `written` is the word before it was marked."""
    if token in vocabulary:
        return token
    plain = unmarked(token)
    forms = (written, plain, singular(written), as_verb(written), plain + MARK)
    return next((form for form in forms if form in vocabulary), written)


def marked_entries(dictionary: Collection[Entry]) -> Iterator[Entry]:
    """Each entry in the forms that its words can take in a sentence."""
    yield from (Entry((_CAUSE,), tuple(wording)) for wording in ("因", "由於"))
    yield from (Entry((word,), ("的",)) for word in (LINK, OWNING))
    for word, wordings in _FORBIDDING.items():
        yield from (Entry((word + ORDER_MARK,), tuple(wording)) for wording in wordings)
    of_verb = defaultdict(list)
    for (word, *rest), target in dictionary:
        if not rest and is_inflected_verb(word) and _NOT_OF_THE_VERB.isdisjoint(target):
            of_verb[as_verb(word)].append((word.endswith("ing"), target))
    # The past form says best what the verb means; the plain form and the gerund may be nouns.
    with_past = {verb for verb, found in of_verb.items() if not min(found)[0]}
    for verb, found in of_verb.items():
        yield from (
            Entry((verb,), target) for ing, target in found if not ing or verb not in with_past
        )
    for source, target in dictionary:
        if len(source) > 1:
            yield from (Entry(each, target) for each in _variants(source, of_verb.keys()))
            continue
        [word] = source
        yield Entry((singular(word),), target)
        if word in ("and", ","):
            yield Entry((word + MARK,), target)
        elif word.isalpha() and not is_inflected_verb(word) and (verb := as_verb(word)) in of_verb:
            characters = {character for _, each in of_verb[verb] for character in each}
            is_alike = kind_alone(word) != "adjective" and not characters.isdisjoint(target)
            if verb not in with_past or is_alike:
                yield Entry((verb,), target)


def _variants(source: Sequence[str], verbs: Collection[str]) -> Iterator[Tokens]:
    def forms(at: int, word: str) -> list[str]:
        if same := _SAME_AS.get((source[at - 1], word)):
            return [same]
        if tuple(source[at : at + 2]) in _SAME_AS:
            return [SILENT]
        if word == "and":
            return [word + MARK, word]
        if word == "to" and at:
            return [word, SILENT if len(source) > 2 else word + VERB_MARK]
        if word in _BE and at + 1 < len(source) and is_inflected_verb(source[at + 1]):
            return [SILENT]
        if word == "a" and at + 1 < len(source) and not _counts(source[at + 1]):
            return [SILENT]
        if not at and word in MARKED_WHEN_MOVED:
            return [word, word + MARK]
        may_be_verb = is_inflected_verb(word) or not at or source[at - 1] in ("to", "not")
        if may_be_verb and word.isalpha() and (as_verb(word) in verbs or word in _HAVING):
            return [as_verb(word), singular(word)]
        return [singular(word)]

    found = islice(product(*(forms(*each) for each in enumerate(source))), _MOST_VARIANTS)
    # What is left of "was found" or "a cold" must not teach the single word.
    return (heard for each in found if len(heard := tuple(filter(None, each))) > 1)
