"""Stretches that may be left to an engine, while the grammar binds what stands around them.

An engine goes wrong mostly by moving a dose, a time or a side to another clause. Given one clause
at a time, without its times and conditions, it has nowhere to move them.
"""

from collections.abc import Iterator, Sequence
from itertools import takewhile

from language.syntax.kinds import kind_alone
from translation.orders.grammar.chart import Chart, Leaf
from translation.orders.grammar.notation import grammar, word_list
from translation.orders.grammar.phrase import Phrase
from translation.orders.grammar.words import Word

GUESS_COST = 100_000  # For each word.
GUESS_START, GUESS_END = "\x02", "\x03"  # Around the words' numbers, until they are drafted.

_WORDS_WORTH_A_CUT = 3
_LONGEST_NAME = 3
_HARD = frozenset([";", ".", ":", "but", "whereas", "then", "so", "otherwise", "because"])
_SOFT = frozenset([",", "and", "while"])
_CONDITIONS = frozenset(["if", "unless", "when", "whenever"])
_BEFORE_A_VERB = frozenset(["not", "never", "please"])
_BANS = frozenset(["not", "no", "never", "avoid", "nothing", "neither", "refrain"])
_PAIRED = frozenset(["left", "right", "none", "one", "two", "three", "four", "half"])
_LEADS = frozenset(["never", "no", "avoid", "please"])
_AUXILIARIES = frozenset(
    [
        "is",
        "are",
        "was",
        "were",
        "has",
        "have",
        "should",
        "must",
        "can",
        "may",
        "will",
        "do",
        "does",
    ]
)
_ENDS_A_PHRASE = frozenset(
    ["it", "them", "up", "down", "out", "off", "back", "left", "right", "one"]
)


def guessed_leaves(words: Sequence[Word], chart: Chart) -> Iterator[Leaf]:
    texts = [word.text for word in words]
    bound = {first for (first, _), cell in chart.items() if _is_adjunct(cell, texts[first])}
    for at in range(1, len(words) - 1):  # The colon of 09:30 parts nothing.
        if texts[at] == ":" and words[at - 1].is_number and words[at + 1].start == words[at].end:
            texts[at] = "："
    for first in range(len(words)):
        for stop in range(first + 1, len(words) + 1):
            if texts[stop - 1] in _HARD or texts[stop - 1] in ("if", "unless"):
                break
            if texts[max(first, stop - 2) : stop] == [",", "and"]:
                break
            length = stop - first
            # The verbs after "is not to swim, …" may be banned too.
            bans = (("ban", "1"),) * (not _BANS.isdisjoint(texts[first:stop]))
            text = f"{GUESS_START}{first}-{stop}{GUESS_END}"
            phrase = Phrase(text, bans, GUESS_COST * (length + _WORDS_WORTH_A_CUT))
            if length <= _LONGEST_NAME and _names_a_thing(texts[first:stop], chart, first):
                yield Leaf(first, stop, "THING", phrase._replace(cost=GUESS_COST * length))
            category = _clause(texts, first, stop)
            is_one_verb = category == "VP" and _SOFT.isdisjoint(texts[first:stop])
            if category and _may_end(texts, stop, bound if is_one_verb else set()):
                yield Leaf(first, stop, category, phrase)


def _is_adjunct(cell: dict[str, Phrase], word: str) -> bool:
    timing = cell.get("TIMING")
    is_time = timing is not None and not timing.has("soon", "lead") and timing.cost < 100
    return is_time or "COND" in cell or (word in ("because", "so") and "PURPOSE" in cell)


def _names_a_thing(texts: list[str], chart: Chart, first: int) -> bool:
    last = chart.get((first + len(texts) - 1, first + len(texts)), {})
    return (
        all(map(str.isalpha, texts))
        and word_list("binding-words.txt").isdisjoint(texts)
        and grammar().verbs.isdisjoint(texts)
        and kind_alone(texts[-1]) == "noun"
        and {kind_alone(text) for text in texts} <= {"noun", "adjective", "modifier", "participle"}
        and last.keys().isdisjoint({"PIECE", "MASS", "PERIOD", "ORDINAL", "DAYTIME", "FREQ"})
    )


def _may_end(texts: list[str], stop: int, bound: set[int]) -> bool:
    last = texts[stop - 1]
    if last in _SOFT or last == "（":
        return False
    if stop == len(texts) or texts[stop] in _HARD or texts[stop] in ("if", "unless"):
        return True
    if texts[stop] in _SOFT:
        return _starts_a_clause(texts, stop + 1)
    is_cut_short = last in word_list("binding-words.txt") and last not in _ENDS_A_PHRASE
    return (
        stop in bound
        and not is_cut_short
        and not last[0].isdigit()
        and last not in ("first", "last")
    )


def _starts_a_clause(texts: list[str], at: int) -> bool:
    """After a comma or "and", which may as well be inside a list of things."""
    rest = list(takewhile(lambda text: text not in _HARD | _SOFT, texts[at:]))
    if (
        not rest
        or texts[max(0, at - 2) : at] == [",", "and"]
        or _CONDITIONS.intersection(texts[:1])
    ):
        return True
    is_paired = any(text[0].isdigit() or text in _PAIRED for text in rest)
    is_led = rest[0] in _LEADS | _CONDITIONS or _is_a_command(rest)
    return is_paired or is_led or not _AUXILIARIES.isdisjoint(rest)


def _is_a_command(texts: list[str]) -> bool:
    is_verb = texts[0] in grammar().verbs and not texts[0].endswith(("ing", "ed", "s"))
    return is_verb and _AUXILIARIES.isdisjoint(texts[1:3])


def _clause(texts: list[str], first: int, stop: int) -> str:
    """What the words are, to judge by those around them. Nothing, if they may be half a phrase."""
    inside, before = texts[first:stop], texts[first - 1] if first else ";"
    if inside[0] in _SOFT | _CONDITIONS or inside.count("（") != inside.count("）"):
        return ""
    if ":" in texts[:first] and "if" in texts[: texts.index(":")]:  # A list of conditions.
        is_item = before in ":;" and texts[stop : stop + 1] in ([], [";"])
        return "GUESSEDCASE" if is_item else ""
    if before in _CONDITIONS:
        return "GUESSEDCASE" if texts[stop : stop + 1] in ([], [","], [";"]) else ""
    if before in _BEFORE_A_VERB and texts[max(0, first - 2)] in ("do", before):
        return "VP"
    if len(inside) > 1 and (
        before in _HARD or (before in _SOFT and _starts_a_clause(texts, first))
    ):
        return "VP" if _is_a_command(inside) and _BANS.isdisjoint(inside) else "GUESSED"
    return ""
