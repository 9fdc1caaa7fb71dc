"""Instructions and appointments, written by the grammar."""

import re
from collections.abc import Iterator
from dataclasses import replace

from language.clauses import Mood
from language.flags import Flag, Severity
from language.i18n import gettext_noop
from language.slots import SlotClass
from summaries.blocks import Kind
from summaries.lead_ins import BANNING_WORDS
from translation.orders.grammar.guesses import GUESS_END, GUESS_START
from translation.orders.grammar.leaves import DICTIONARY_COST
from translation.orders.grammar.notation import LOOSE_COST, grammar, word_list
from translation.orders.grammar.phrase import Phrase
from translation.orders.grammar.reading import Reading, finished
from translation.orders.pieces import by_rule
from translation.orders.written import Engine, Written
from translation.pieces import Origin, Piece, Translation

GUESSED, LOST_BAN = "order_guessed", "order_ban"
_GUESSED = gettext_noop("“%(words)s” was drafted by the engine, not by rule. Read it with care.")
_LOOSE = gettext_noop("This could be read in more than one way. Read it with care.")
_UNREAD = gettext_noop("No rule could read this order. Check its doses, times and limits.")
_LOST_BAN = gettext_noop("The English bans each item, but the Chinese asks for “%(words)s”.")
_BANNED_LIST = re.compile(
    r"(?i)(?!.*\b(?:if|when|unless)\b[^:]*:)"
    rf"[^:]*\b(?:{BANNING_WORDS})\b[^:]*: "
).match
_ASKED_FOR = re.compile("[：；]請(?!勿|不|避免|禁)([^；。，]+)").findall
_GUESS = re.compile(rf"{GUESS_START}(\d+)-(\d+){GUESS_END}")
_PAST = frozenset(["was", "were", "had", "did"])
_DID = re.compile(r"\b(?:we|he|she|i|patient) (?!need )(?:\w+ed|took|gave|drinks|smokes)\b").search
_WAS_TOLD = re.compile(r"(?:\w+ ){1,4}(?:instructed|told|advised|educated) (?:not )?to ").match
_UNDERSTOOD, _WITH_DICTIONARY, _WITH_GUESSES = 0.9, 0.75, 0.55


def write_instruction(reading: Reading, kind: Kind, engine: Engine | None) -> Written | None:
    """None if the grammar can do nothing with it, or if a plain sentence turns out no order."""
    phrase = reading.whole("LABEL", "SENTENCE") if kind == Kind.BOX else reading.whole("SENTENCE")
    is_order = kind == Kind.INSTRUCTION or _is_surely_an_order(reading)
    if phrase is None and engine and is_order:
        phrase = reading.with_guesses("SENTENCE")
    if phrase is None or _is_better_left(reading, phrase, kind):
        return None
    if kind == Kind.SENTENCE and phrase.has("order", "permits"):
        kind = Kind.INSTRUCTION
    is_understood_pair = phrase.cost < LOOSE_COST and _has_a_pair(reading)
    if kind == Kind.SENTENCE and not (is_order or is_understood_pair):
        return None
    return Written(_translation(reading, phrase, engine), kind)


def guessed(words: str, *spans: tuple[int, int]) -> Flag:
    return Flag(GUESSED, Severity.WARNING, _GUESSED, {"words": words}, *spans)


def unread_order(reading: Reading, *, is_told: bool) -> list[Flag]:
    """An engine's confidence does not vouch for what a family is told to do."""
    is_unread = is_told or (
        _is_dosed(reading) and (_has_a_pair(reading) or _is_surely_an_order(reading))
    )
    return [Flag(GUESSED, Severity.WARNING, _UNREAD)] * is_unread


def lost_ban(english: str, chinese: str) -> list[Flag]:
    """Under a lead-in that no rule reads, each item may have been drafted as an order."""
    asked = _ASKED_FOR(chinese) if _BANNED_LIST(english) else []
    return [Flag(LOST_BAN, Severity.ERROR, _LOST_BAN, {"words": words}) for words in asked[:1]]


def may_be_an_order(reading: Reading) -> bool:
    """A quick look, which spares the grammar most sentences that tell of the past."""
    texts = [word.text for word in reading.words]
    return bool(texts) and (
        _PAST.isdisjoint(texts)
        or texts[0] in grammar().verbs
        or not word_list("obliging-words.txt").isdisjoint(texts)
        or _is_dosed(reading)
        or sum(slot.slot_class == SlotClass.DRUG for slot in reading.analysis.slots) > 1
    )


def _is_surely_an_order(reading: Reading) -> bool:
    """Without the grammar's word for it. Such a sentence is worth reading in pieces."""
    texts = [word.text for word in reading.words]
    if reading.analysis.mood != Mood.STATEMENT or _WAS_TOLD(" ".join(texts)):
        return True
    is_past = not _PAST.isdisjoint(texts) or bool(_DID(" ".join(texts)))
    is_obliged = not word_list("obliging-words.txt").isdisjoint(texts)
    return not is_past and (is_obliged or _is_dosed(reading) or _has_a_pair(reading))


def _is_better_left(reading: Reading, phrase: Phrase, kind: Kind) -> bool:
    """A doubtful reading is worth its stiffness only if it keeps a figure or a side in place."""
    is_fragment = kind != Kind.BOX and not phrase.has("order", "permits", "plan", "statement")
    is_doubtful = phrase.cost >= (DICTIONARY_COST if is_fragment else LOOSE_COST)
    binds = any(word.is_number or word.text in ("left", "right") for word in reading.words)
    return is_doubtful and not (binds or _GUESS.search(phrase.text))


def _has_a_pair(reading: Reading) -> bool:
    """Two sides or two doses, which an engine may swap."""
    texts = [word.text for word in reading.words]
    doses = sum(slot.kind == "dose" for slot in reading.analysis.slots)
    return doses > 1 or {"left", "right"}.issubset(texts)


def _is_dosed(reading: Reading) -> bool:
    slots = reading.analysis.slots
    return any(slot.slot_class == SlotClass.FREQUENCY or slot.kind == "dose" for slot in slots)


def _translation(reading: Reading, phrase: Phrase, engine: Engine | None) -> Translation:
    """With the English's final stop, and an engine's Chinese for any words left to it."""
    text = reading.suited(finished(phrase.text))
    text += "。" * reading.analysis.text.rstrip().endswith((".", "!", "。"))
    if engine is None or not _GUESS.search(text):
        if phrase.cost >= LOOSE_COST:
            doubt = Flag(GUESSED, Severity.WARNING, _LOOSE)
            return replace(by_rule(text, reading.analysis, _WITH_GUESSES), flags=(doubt,))
        confidence = _UNDERSTOOD if phrase.cost < DICTIONARY_COST else _WITH_DICTIONARY
        return by_rule(text, reading.analysis, confidence)
    pieces: list[Piece] = []
    flags = []
    for each in _pieces(reading, text, engine):
        if each.origin == Origin.ENGINE and each.source_span:
            start = sum(len(piece.text) for piece in pieces)
            words = reading.analysis.text[slice(*each.source_span)]
            flags.append(guessed(words, each.source_span, (start, start + len(each.text))))
        pieces.append(each)
    return Translation(tuple(pieces), flags=tuple(flags), confidence=_WITH_GUESSES)


def _pieces(reading: Reading, text: str, engine: Engine) -> Iterator[Piece]:
    position = 0
    for guess in _GUESS.finditer(text):
        first, stop = int(guess[1]), int(guess[2])
        chinese = engine(reading.english(first, stop)).text.strip("。，")
        yield Piece(text[position : guess.start()], Origin.RULE)
        is_asked = "請" in re.split("[；。]", text[: guess.start()])[-1]
        yield Piece(
            re.sub("(?<!申)請(?!勿)", "", chinese) if is_asked else chinese,
            Origin.ENGINE,
            reading.span(first, stop),
        )
        position = guess.end()
    yield Piece(text[position:], Origin.RULE)
