"""A text as the grammar reads it."""

import re
from functools import cached_property

from language.analysis import Analysis
from translation.orders.grammar.chart import Chart, parse
from translation.orders.grammar.guesses import GUESS_START, guessed_leaves
from translation.orders.grammar.leaves import known_leaves
from translation.orders.grammar.notation import word_list
from translation.orders.grammar.phrase import Phrase
from translation.orders.grammar.words import words_of

LONGEST = 70  # Words. The work grows with the cube of the length.
_LONGEST_TO_GUESS = 40
_PRONOUN = "⁀"  # Chinese leaves "it" out, except after these.
_KEEPS_PRONOUN = re.compile(f"(?<=[將讓使]){_PRONOUN}")
_NOT_A_CLOCK = re.compile(r"(?<=\d)時")
_NO_OBJECT = re.compile("將(?=由|減為|增加為|改為)")
UNCOUNTED = "⁎"  # After a number whose unit the English leaves out.
_COUNTED_IN = re.compile(r"[\d一兩三四五六半] ?(顆|下|滴|包|片|單位|mg|mcg|mL)")
_UNTIMED = re.compile("⁂")  # The same, in "for six weeks, and then for two".
_TIMED_IN = re.compile(r"[\d一兩三四五六七八九十](天|週|個月|小時|分鐘)")
_SMEARED = re.compile("膏|凝膠|乳液").search
_STUTTER = re.compile(r"(的|請|再|時|有|(?<!其)他|她)\1")


class Reading:
    def __init__(self, analysis: Analysis) -> None:
        self.analysis = analysis
        self.words = words_of(analysis.text)

    @cached_property
    def chart(self) -> Chart:
        if len(self.words) > LONGEST:
            return {}
        return parse(self.words, known_leaves(self.analysis, self.words))

    def whole(self, *categories: str) -> Phrase | None:
        """The first of these that takes in every word."""
        cell = self.chart.get((0, len(self.words)), {})
        return next((cell[category] for category in categories if category in cell), None)

    def with_guesses(self, category: str) -> Phrase | None:
        """A reading that leaves some of the words, but not all, to an engine."""
        if len(self.words) > _LONGEST_TO_GUESS:
            return None
        leaves = [*known_leaves(self.analysis, self.words), *guessed_leaves(self.words, self.chart)]
        phrase = parse(self.words, leaves).get((0, len(self.words)), {}).get(category)
        return phrase if phrase and f"{GUESS_START}0-{len(self.words)}" not in phrase.text else None

    def suited(self, chinese: str) -> str:
        """With verbs that suit the medicine: insulin is "taken", but 服用 is to swallow."""
        texts = {word.text for word in self.words}
        if not word_list("unswallowed-words.txt").isdisjoint(texts):
            chinese = chinese.replace("服用", "使用")
        is_patch = "貼片" in chinese and not _SMEARED(chinese)
        return chinese.replace("塗抹", "貼上") if is_patch else chinese

    def span(self, first: int, stop: int) -> tuple[int, int]:
        return self.words[first].start, self.words[stop - 1].end

    def english(self, first: int, stop: int) -> str:
        return self.analysis.text[slice(*self.span(first, stop))]


def _measure_word(gap: re.Match[str]) -> str:
    """“Two tablets at noon and one at night” counts tablets. “Two Nitrostat” counts doses."""
    before = gap.string[: gap.start()]
    if units := _COUNTED_IN.findall(before):
        return " " * units[-1].isascii() + units[-1]
    return "顆" if "服" in gap.string else "劑"


def _period(gap: re.Match[str]) -> str:
    periods = _TIMED_IN.findall(gap.string[: gap.start()])
    return periods[-1] if periods else ""


def finished(chinese: str) -> str:
    chinese = _KEEPS_PRONOUN.sub("其", chinese).replace(_PRONOUN, "")
    chinese = _UNTIMED.sub(_period, chinese)
    chinese = re.sub(UNCOUNTED, _measure_word, chinese)
    chinese = _NOT_A_CLOCK.sub("的時候", chinese)
    chinese = chinese.replace("早上上午", "上午").replace("術術後", "術後")
    return _STUTTER.sub(r"\1", _NO_OBJECT.sub("", chinese)).replace("，，", "，")
