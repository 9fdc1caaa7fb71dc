"""Cuts an order into its parts: names, amounts, times, notes, and words that fit nowhere."""

import re
from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple

from translation.orders.grammar.notation import LOOSE_COST
from translation.orders.grammar.phrase import Phrase
from translation.orders.grammar.reading import LONGEST, Reading, finished
from translation.orders.medicines.names import bracket_end, name_end

_PART_COST = 1.5  # So that "once a week" is one part, not two.
_MOST_PIECES = 4  # After the frequency, a larger number is the supply and not a dose.
_NOTE_COST = 4  # For each word, so that a note takes only what no field can.
_UNREAD_COST = 1000
_SCHEDULE_IN_CHINESE = re.compile("[每隔週周天日次顆半改勿不備若如再]|(?<![時即])停").search
_TIMINGS = ("since", "when", "at", "weekday", "times", "every")
_STRENGTHS = re.compile(r"(?![123]/[234]$)[\d.]+(?:/[\d.]+){1,2}").fullmatch
_BEFORE_A_NAME = ("of", "the", "your", "his", "her")
_BREAKS = (",", ";", ".", "（", "）", ":", "-", "and", "but", "then")


class Part(NamedTuple):
    english: str
    phrase: Phrase

    def has(self, *roles: str) -> bool:
        return self.phrase.has(*roles)

    def __call__(self, role: str) -> str:
        return finished(self.phrase.last(role))


def part(english: str, **roles: str) -> Part:
    return Part(english, Phrase("", tuple(roles.items())))


class Setting(NamedTuple):
    expects_name: bool  # It is in a list or a column of medicines.
    has_names: bool = True
    has_later_verbs: bool = True  # "…, then reduce to 5 mg". Otherwise later clauses are notes.


def parts_of(reading: Reading, setting: Setting) -> list[Part]:
    """The cheapest way to take in every word."""
    if len(reading.words) > LONGEST:
        return [part(reading.analysis.text, unread="1")]
    best: dict[int, tuple[float, list[Part], list[int]]] = {0: (0.0, [], [0])}
    for first in range(len(reading.words)):
        cost, parts, cuts = best[first]
        for stop, extra, each in _starting_at(reading, first, parts, setting):
            total = cost + extra + _PART_COST
            if stop not in best or total < best[stop][0]:
                best[stop] = total, [*parts, each], [*cuts, stop]
    return _with_whole_clauses_unread(reading, *best[len(reading.words)][1:])


def _with_whole_clauses_unread(reading: Reading, parts: list[Part], cuts: list[int]) -> list[Part]:
    """Beside a word that is not understood, a number or a time may mean anything."""
    settled: list[Part] = []
    at = clause = 0
    while at < len(parts):
        if parts[at].has("unread"):
            is_first_clause = not any(
                each.has("amount", "times", "every") for each in parts[:clause]
            )
            first = at if is_first_clause else clause
            del settled[len(settled) - (at - first) :]
            at = next(
                (end for end in range(at, len(parts)) if _ends_clause(parts[end])), len(parts)
            )
            if any(each.has("amount", "times", "every", "at") for each in parts[at:]):
                at = at if is_first_clause else len(parts)  # They may be another thing's.
            settled.append(part(reading.english(cuts[first], cuts[at]), unread="1"))
        else:
            settled.append(parts[at])
            at += 1
            clause = at if _ends_clause(settled[-1]) else clause
    return settled


def _ends_clause(each: Part) -> bool:
    return each.has("separator") and each.english in ",;.()，；（）"


def _starting_at(
    reading: Reading, first: int, before: list[Part], setting: Setting
) -> Iterator[tuple[int, float, Part]]:
    def made(stop: int, **roles: str) -> Part:
        return part(reading.english(first, stop), **roles)

    yield first + 1, _UNREAD_COST, made(first + 1, unread="1")
    is_named = any(each.has("name") for each in before)
    follows_note = any(each.has("remark") for each in before)
    if setting.has_names and not follows_note:
        yield from _names(reading, first, before, setting)
    if is_named and (stop := bracket_end(reading, first)):
        yield stop, 2, made(stop, alias="1")
    if before and before[-1].has("name") and (strength := _bracketed_strength(reading, first)):
        yield first + 3, 0, made(first + 3, strength=strength)
    cells = {
        stop: cell
        for stop in range(first + 1, len(reading.words) + 1)
        if (cell := reading.chart.get((first, stop)))
    }
    notes = {
        stop: cell["CLAUSES"]
        for stop, cell in cells.items()
        if "CLAUSES" in cell and cell["CLAUSES"].cost < LOOSE_COST
        if _is_break(reading, stop) and (is_named or not setting.has_names)
        if not _SCHEDULE_IN_CHINESE(reading.english(first, stop))
    }
    is_led = setting.has_names and _is_led(before)
    is_last_resort = setting.has_later_verbs or not (before and _ends_clause(before[-1]))
    for stop, note in notes.items():
        if (not note.has("statement") or note.has("warns", "order")) and not is_led:
            follows = bool(before) and before[-1].has("then")
            text = reading.suited("之後" + note.text.removeprefix("請") if follows else note.text)
            yield (
                stop,
                note.cost + _NOTE_COST * (stop - first) * is_last_resort,
                made(stop, note=text, remark="1"),
            )
    for stop, cell in cells.items():
        english = reading.english(first, stop).replace("&", "and")
        if _STRENGTHS(english) and before and before[-1].has("name", "alias", "form"):
            yield stop, 3, made(stop, strength=english)  # In "Sevikar 5/20", it is no date.
        elif (phrase := cell.get("PART")) and _may_stand(phrase, before, notes, stop):
            yield stop, phrase.cost, Part(english, phrase)
        if (total := cell.get("TOTAL")) and _is_supply(total, before) and _is_break(reading, stop):
            yield stop, 0, made(stop, supply=total.text)
        verb = cell.get("VERB")
        if verb and verb.last("action") in ("hold", "stop") and any(end > stop for end in notes):
            limits = ["cond", "time", *["until"] * (not setting.has_names)]
            verb = None if any(note.has(*limits) for note in notes.values()) else verb
        if verb and _takes_verb(reading, stop, verb, before, setting):
            yield stop, verb.cost, Part(english, Phrase("", (*verb.roles, ("verb", english))))


def _bracketed_strength(reading: Reading, first: int) -> str:
    """Charts write "Norvasc(5) 1#". No unit is added, and a count must follow."""
    texts = [word.text for word in reading.words[first : first + 3]]
    ends = range(first + 4, len(reading.words) + 1)
    amounts = (reading.chart.get((first + 3, end), {}).get("PART") for end in ends)
    is_counted = any(amount and amount.has("counted") for amount in amounts)
    is_a_number = is_counted and texts[::2] == ["（", "）"] and reading.words[first + 1].is_number
    return texts[1] if is_a_number else ""


def _names(
    reading: Reading, first: int, before: list[Part], setting: Setting
) -> Iterator[tuple[int, float, Part]]:
    is_first = all(each.has("verb", "separator") for each in before)
    start = first
    while start + 1 < len(reading.words) and reading.words[start].text in _BEFORE_A_NAME:
        start += 1
    is_expected = setting.expects_name and is_first and start == first
    follows_drug = bool(before) and before[-1].has("name")
    if not follows_drug and (stop := name_end(reading, start, is_expected=is_expected)):
        slots = [s for s in reading.analysis.slots if (s.start, s.end) == reading.span(start, stop)]
        chinese = "".join(
            s.chinese for s in slots if s.slot_class == "DRUG" and s.chinese != s.text
        )
        yield (
            stop,
            0.5 if is_first else 2,
            part(reading.english(start, stop), name="1", term=chinese),
        )


def _is_led(before: list[Part]) -> bool:
    """Whether the clause opens with a time, as in "from Monday take two". That is the note's."""
    clause = list(takewhile(lambda each: not _ends_clause(each), reversed(before)))
    is_own = any(each.has("name", "amount") for each in clause)
    return not is_own and any(each.has(*_TIMINGS) for each in clause)


def _is_break(reading: Reading, at: int) -> bool:
    return at == len(reading.words) or reading.words[at].text in _BREAKS


def _may_stand(phrase: Phrase, before: list[Part], notes: dict[int, Phrase], stop: int) -> bool:
    follows_note = bool(before) and before[-1].has("note") and not before[-1].has("amount")
    if phrase.cost >= LOOSE_COST or (follows_note and phrase.has("when", "since", "until", "per")):
        return False
    if phrase.has("chinese") and _SCHEDULE_IN_CHINESE(phrase.last("note")):
        return False
    if any(each.has("remark") for each in before):
        return phrase.has("separator", "note", "supply", "ceiling", "length", "route")
    # In "if diarrhea, hold", the condition is not when to take the medicine.
    longer = [note for end, note in notes.items() if end > stop]
    if longer and phrase.has("conditional", "when"):
        is_set_off = bool(before) and before[-1].has("separator")
        return not is_set_off and not any(note.has("react") for note in longer)
    return True


def _is_supply(total: Phrase, before: list[Part]) -> bool:
    is_dosed = any(each.has("counted") for each in before)
    is_timed = any(each.has("times", "every", "at", "prn") for each in before)
    is_large = total.last("n").isdecimal() and int(total.last("n")) > _MOST_PIECES
    is_step = any(each.has("then", "verb") for each in before[-2:])
    return is_timed and not is_step and (total.has("container") or (is_dosed and is_large))


def _takes_verb(
    reading: Reading, stop: int, verb: Phrase, before: list[Part], setting: Setting
) -> bool:
    """After the directions have begun, a verb must lead to another dose or another drug."""
    if any(each.has("remark") for each in before):
        return False
    if not any(each.has("times", "every", "at", "counted", "length", "until") for each in before):
        return True
    if all(word.text in "）." for word in reading.words[stop:]):
        return verb.last("action") in ("continue", "start")
    ends = range(stop + 1, len(reading.words) + 1)
    following = {category for end in ends for category in reading.chart.get((stop, end), {})}
    if name_end(reading, stop, is_expected=False):
        return setting.has_later_verbs
    is_step = not following.isdisjoint({"AMOUNT", "FREQ"}) or reading.words[stop].text == "to"
    return setting.has_later_verbs and is_step and verb.last("action") not in ("hold", "stop")
