"""Sentence boundaries in one line of chart text.

NLTK's Punkt proposes boundaries, from a list of abbreviations rather than downloaded data.
Rules then settle what it cannot know: list numbers, dosing shorthand and missing spaces.
"""

import re
from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from typing import Any

from language.tokens import HAN
from summaries.characters import narrow


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


# These lead into the next word, whatever its case.
LEADING_ABBREVIATIONS = word_set(
    "dr drs mr mrs prof e.g eg i.e vs v.s esp approx cf viz incl excl vit sig disp qty"
)
# These end a sentence only before a word that usually opens one: "i.v. Lasix", "Lt. MCA".
_MODIFIERS = word_set(
    "p.o i.v i.m s.c s.l s.q lt rt bil bilat st ms susp dept ant post sup inf lat fig ref "
    "staph strep y.o r.o s.p max syr hep gr"
)
# These end a sentence only before a capital: "q.d. for 3 days", "Oct. 17", "No. 5".
_ABBREVIATIONS = word_set(
    "jan feb mar apr jun jul aug sep sept oct nov dec no nos op tab tabs cap caps amp inj "
    "mg mcg gm ml cc cm mm kg hr hrs min mins sec wk wks mo yr yrs etc al spp sp pt hx dx tx "
    "fr gr hosp qd bid tid qid qod hs prn po iv ac pc am pm ca vol sol oint supp jr sr inc "
    "conj abd ext exam lab temp wt ht prox dist med meds bx fx sx soln liq gtt gtts tsp tbsp oz "
    "lb lbs "
    "subq subcut inh neb oph ophth freq appt appts wkly mos pkt pk bot tinct elix cr sat resp "
    "sys dia avg incr decr neg pos abn nl sig surg ortho neuro rehab"
)
SENTENCE_OPENERS = word_set(
    "He She They We It The This These There His Her Then However Therefore Thus So After "
    "Because Due Under Besides Patient Since During According Unfortunately Finally No On In"
)
IMPERATIVES = word_set(
    "please do don never avoid keep take give use apply inject return come call go visit see seek "
    "send bring check monitor measure record watch observe change clean wash remove wear drink eat "
    "feed rest walk exercise elevate limit restrict stop quit hold continue resume finish complete "
    "start follow maintain report notify contact schedule arrange repeat recheck weigh shower "
    "rinse store encourage turn flush empty carry stay sleep increase decrease reduce discontinue"
)
# With no amount before them, these stand before a medicine's name: "Tab. Lasix".
_FORMS = word_set("tab cap inj oint supp sol soln amp")
_NEVER_FIRST = word_set("of or nor than per")
_DOSING = word_set("AC PC PO HS PRN QD BID TID QID QOD IV IM SC STAT OU OD OS")
_SPECIES = word_set("coli pylori difficile diff aureus pneumoniae aeruginosa albicans baumannii")
# A number after one of these is a value, not a list's next item.
_COUNTED = word_set("type stage grade class day pod cycle level score of to was is on no")

_DOTTED = re.compile(r"(?:[a-z]{1,2}\.)+[a-z]|q\.?\d+\.?h|[a-z]{1,2}(?:/[a-z]{1,2})+")
_LAST_WORD = re.compile(r"[A-Za-z0-9][A-Za-z0-9./@]*$")
_NEXT_WORD = re.compile(r"[\s\"'“(\[]*(\w*)")
_MISSING_SPACE = re.compile(rf"(?<=[\w)%+\]])\.(?=[A-Z][A-Za-z]|A [a-z]|[{HAN}])")
_CHINESE_STOP = re.compile(rf"(?:。|(?<=[{HAN}])[!?])[。!?」』”)]*")
_ITEM_NUMBER = re.compile(r"(?<![^\s,;:、。])(?<!\d[:,])#?(\d{1,2})\.(?!\d)(?=\s*[^\s.])")
_FIRST_ITEM = re.compile(r"\D: ?1\.$")  # "Impression: 1. Gout", with the rest on later lines.
_BARE_MARKER = re.compile(r"\s*[#(]?(?:\d{1,2}(?:[-.]\d{1,2})?|[A-Za-z]|[IVXivx]{1,4})\)?\.\s*")
_BRACKETED = re.compile(r"\([^()]{1,200}\)")
_INNER_STOP = re.compile(r"[.?!]\W\s*\S")
_LONG_RUN = re.compile(r"(?<!\S)\S{200,}")
_BEFORE_FORM = re.compile(r"(?:^|[:.)•-]|(?i:take|give|continue|start|stop|with|and|on)) *$")
_HAS_WORD = re.compile(r"\w")
_REACH = 40
_WINDOW = 4000


def split_sentences(line: str) -> list[str]:
    return [line[start:end] for start, end in sentence_spans(line)]


def sentence_spans(line: str) -> list[tuple[int, int]]:
    """Where each sentence starts and ends. Only white space lies outside the spans."""
    text = narrow(line)
    items = list(_list_numbers(text))
    cuts = {cut for cut in _proposed_cuts(text) if _ends_sentence(text, cut)}
    cuts -= {item.end() for item in items}
    cuts.update(stop.end() for stop in _CHINESE_STOP.finditer(text))
    if items and not text[: items[0].start()].strip():
        cuts.update(item.start() for item in items[1:])
    for bracketed in _BRACKETED.finditer(text):
        cuts.difference_update(range(bracketed.start() + 1, bracketed.end()))
    return list(_spans(text, sorted(cuts)))


def ends_with_abbreviation(text: str) -> bool:
    if not text.endswith("."):
        return False
    word = _word_before(text, len(text) - 1).lower()
    return _is_abbreviation(word) or (len(word) == 1 and word.isalpha())


@cache
def _punkt() -> Any:
    # NLTK takes a second to import, which commands that split nothing should not pay.
    from nltk.tokenize.punkt import PunktParameters, PunktSentenceTokenizer, PunktToken

    class ChartToken(PunktToken):
        # In a chart a lone capital is "hepatitis B." far more often than an initial.
        is_initial = False

    parameters = PunktParameters()
    parameters.abbrev_types = set(LEADING_ABBREVIATIONS)
    return PunktSentenceTokenizer(parameters, token_cls=ChartToken)


def _proposed_cuts(text: str) -> Iterator[int]:
    if _INNER_STOP.search(text):
        # Punkt takes quadratic time over a long run without spaces, such as a rule of dots.
        tamed = _LONG_RUN.sub(lambda run: "x" * len(run[0]), text)
        # So it does over very many stops. Each window overlaps the next, and its own end is no cut.
        for start in range(0, len(tamed), _WINDOW):
            ends = [
                end for _, end in _punkt().span_tokenize(tamed[start : start + _WINDOW + _REACH])
            ]
            yield from (start + end for end in ends[:-1])
    yield from (stop.end() for stop in _MISSING_SPACE.finditer(text))


def _ends_sentence(text: str, cut: int) -> bool:
    rest = text[cut : cut + _REACH]
    if rest.lstrip()[:1] in ("", ",", ";", ":", ")", "]"):
        return False
    following = _word_after(text, cut)
    if text[cut - 1] != ".":
        return following[:1].isupper() and not text.endswith("(?)", 0, cut)
    written = _word_before(text, cut - 1)
    word = written.lower()
    if word in LEADING_ABBREVIATIONS or re.search(r"@|www\.", word + "." + rest.split(" ")[0]):
        return False
    if following in SENTENCE_OPENERS:
        return True
    if following in _NEVER_FIRST or rest.lstrip()[0] in "<>≤≥=":
        return False
    if word in _FORMS and _BEFORE_FORM.search(text, max(0, cut - _REACH), cut - 1 - len(word)):
        return False
    if _FIRST_ITEM.search(text, max(0, cut - 5), cut):
        return False
    if word in _MODIFIERS and not (written.isupper() and written.isalpha()):
        return False
    if len(word) == 1 and word.isalpha():
        is_initial = _word_before(text, max(cut - 4, 0)).lower() in LEADING_ABBREVIATIONS
        return not (is_initial or following[:1].islower() or following.lower() in _SPECIES)
    if _is_abbreviation(word):
        is_item = _ITEM_NUMBER.match(rest.lstrip()) is not None and "." in word
        is_capital = following[:1].isalpha() and not following[0].islower()
        return is_item or (is_capital and following not in _DOSING)
    return True


def _is_abbreviation(word: str) -> bool:
    return (
        word.lstrip("0123456789") in _ABBREVIATIONS
        or word in _MODIFIERS
        or word in LEADING_ABBREVIATIONS
        or _DOTTED.fullmatch(word) is not None
    )


def _word_before(text: str, end: int) -> str:
    match = _LAST_WORD.search(text[max(0, end - _REACH) : end].rpartition(" ")[2])
    return match[0] if match else ""


def _word_after(text: str, start: int) -> str:
    match = _NEXT_WORD.match(text, start, start + _REACH)
    return match[1] if match else ""


def _list_numbers(text: str) -> Iterator[re.Match[str]]:
    """The numbers of a list that runs along the line: "history of 1. gout, 2. asthma"."""
    run: list[re.Match[str]] = []
    for item in _ITEM_NUMBER.finditer(text):
        before = text[max(0, item.start() - _REACH) : item.start()].rstrip()
        if not before or item[1] == "1":
            if len(run) > 1:
                yield from run
            run = [item]
        elif run and int(item[1]) == int(run[-1][1]) + 1:
            is_value = before[-1].isalpha() and (
                before.rpartition(" ")[2].lower() in _COUNTED
                or _word_after(text, item.end()) in SENTENCE_OPENERS
            )
            if not is_value:
                run.append(item)
    if len(run) > 1:
        yield from run


def _spans(text: str, cuts: list[int]) -> Iterator[tuple[int, int]]:
    """Cut the text, leaving no list marker or stray punctuation as a sentence of its own."""
    edges = [0]
    for cut, next_cut in pairwise([*cuts, len(text)]):
        if (
            _HAS_WORD.search(text, cut, next_cut)
            and _HAS_WORD.search(text, edges[-1], cut)
            and not _BARE_MARKER.fullmatch(text, edges[-1], cut)
        ):
            edges.append(cut)
    for start, end in pairwise([*edges, len(text)]):
        piece = text[start:end]
        if stripped := piece.strip():
            start += len(piece) - len(piece.lstrip())
            yield start, start + len(stripped)
