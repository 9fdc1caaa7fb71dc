"""A loaded model: the weighted ways of translating each phrase, and a translation's features."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from math import log
from operator import attrgetter, mul
from typing import NamedTuple, Self

from language.i18n import gettext as _
from translation.smt.phrase.config import CONTEXT, CONTEXT_WEIGHT, Feature, ModelConfig, unreadable
from translation.smt.phrase.escaping import Tokens
from translation.smt.phrase.extraction import DISCONTINUOUS, MONOTONE, SWAP
from translation.smt.phrase.language_model import LanguageModel
from translation.smt.phrase.tables import LOWEST_SCORE, Table, parse_scores

_TABLE, _REORDERING, _LANGUAGE = "PhraseDictionaryMemory", "LexicalReordering", "KENLM"
_WORDS, _PHRASES, _UNKNOWN, _JUMPS = (
    "WordPenalty",
    "PhrasePenalty",
    "UnknownWordPenalty",
    "Distortion",
)
_SINGLE_KINDS = (_REORDERING, _LANGUAGE, _WORDS, _PHRASES, _UNKNOWN, _JUMPS)
_EMPTY_BACK = -3.0
_EMPTY_REORDERING = (-0.3, -4.0, -4.0) * 2
_NO_REORDERING: tuple[float, ...] = (0.0,) * 6


@dataclass(slots=True, eq=False)
class Option:
    """One translation of a source phrase. Tokens are escaped."""

    target: Tokens
    table: str  # Empty for an unknown word.
    scores: tuple[float, ...]
    alignment: str
    fixed: float  # The weighted features that do not depend on the neighbours.
    estimate: float  # The same, with the language model's score for the phrase alone.
    # For each token of the phrase alone: the state after it, and the score of the rest.
    states: list[str]
    remainders: list[float]
    forced: bool = False
    reordering: tuple[float, ...] = _NO_REORDERING
    before: tuple[float, ...] = (0.0,) * 3  # Weighted, by orientation.
    after: tuple[float, ...] = (0.0,) * 3
    context: float = 0.0

    def in_context(self, gain: float, weight: float) -> "Option":
        return Option(
            self.target,
            self.table,
            self.scores,
            self.alignment,
            self.fixed + weight * gain,
            self.estimate + weight * gain,
            self.states,
            self.remainders,
            self.forced,
            self.reordering,
            self.before,
            self.after,
            gain,
        )


class Step(NamedTuple):
    start: int
    end: int
    option: Option


class ModelFiles(NamedTuple):
    tables: Mapping[str, Table]
    reordering: Table
    language: LanguageModel

    @classmethod
    def read(cls, config: ModelConfig) -> Self:
        _check_supported(config)
        tables, reordering = {}, Table(b"")
        for feature in config.features:
            if feature.kind == _TABLE:
                tables[feature.name] = Table.read(config.path(feature))
            elif feature.kind == _REORDERING:
                reordering = Table.read(config.path(feature))
            elif feature.kind == _LANGUAGE:
                language = LanguageModel.read(config.path(feature))
        return cls(tables, reordering, language)


class Model:
    def __init__(self, config: ModelConfig, files: ModelFiles) -> None:
        self.files = files
        self.weights = {feature.name: _weights(config, feature) for feature in config.features}
        self.weights[CONTEXT] = tuple(config.weights.get(CONTEXT, (CONTEXT_WEIGHT,)))
        self._names = {feature.kind: feature.name for feature in config.features}
        self._limits = {
            feature.name: int(feature.arguments.get("table-limit", 20)) or None
            for feature in config.features
        }
        self.language_weight = self._weight(_LANGUAGE)
        self.distortion_weight = self._weight(_JUMPS)
        self._word_weight, self._phrase_weight = self._weight(_WORDS), self._weight(_PHRASES)
        self._reordering_weights = self.weights.get(
            self._names.get(_REORDERING, ""), _NO_REORDERING
        )
        self.options = lru_cache(maxsize=1 << 13)(self._options)

    def forced_option(self, target: Tokens, probability: float) -> Option:
        """As in Moses, the probability is spread over the first table's scores."""
        table = next(iter(self.files.tables))
        count = len(self.weights[table])
        score = log(probability) if probability > 0 else LOWEST_SCORE
        option = self._option(target, table, (score / count,) * count, "")
        option.forced = True
        return option

    def empty_option(self, log_chance: float) -> Option:
        """For a word that is left out. It scores as a common phrase of that probability would."""
        table = next(iter(self.files.tables))
        scores = (_EMPTY_BACK, _EMPTY_BACK, log_chance, log_chance, 0.0, 0.0)
        option = self._option((), table, scores[: len(self.weights[table])], "")
        return self._oriented(option, _EMPTY_REORDERING)

    def _oriented(self, option: Option, reordering: tuple[float, ...]) -> Option:
        weighted = tuple(map(mul, reordering, self._reordering_weights))
        option.reordering, option.before, option.after = reordering, weighted[:3], weighted[3:]
        return option

    def unknown_option(self, word: str) -> Option:
        option = self._option((word,), "", (), "0-0")
        penalty = LOWEST_SCORE * self._weight(_UNKNOWN)
        option.fixed += penalty
        option.estimate += penalty
        return option

    def features(self, steps: Sequence[Step]) -> dict[str, tuple[float, ...]]:
        """The unweighted feature values of a whole translation."""
        values = {name: [0.0] * len(self.weights[name]) for name in self.files.tables}
        reordering, jumped = [0.0] * 6, 0
        last_start, last_end, last_scores = -1, 0, _NO_REORDERING
        for start, end, option in steps:
            for index, score in enumerate(option.scores):
                values[option.table][index] += score
            turn = orientation(last_start, last_end, start, end)
            reordering[turn] += option.reordering[turn]
            reordering[3 + turn] += last_scores[3 + turn]
            jumped += abs(start - last_end)
            last_start, last_end, last_scores = start, end, option.reordering
        words = [word for step in steps for word in step.option.target]
        by_kind: dict[str, list[float]] = {
            _REORDERING: reordering,
            _LANGUAGE: [self.files.language.score_sentence(words)],
            _WORDS: [-len(words)],
            _PHRASES: [len(steps)],
            _UNKNOWN: [LOWEST_SCORE * sum(not step.option.table for step in steps)],
            _JUMPS: [-jumped],
        }
        values.update((self._names[kind], by_kind[kind]) for kind in by_kind if kind in self._names)
        values[CONTEXT] = [sum(step.option.context for step in steps)]
        return {name: tuple(values[name]) for name in self.weights}

    def _weight(self, kind: str) -> float:
        return self.weights[self._names[kind]][0] if kind in self._names else 0.0

    def _options(self, source: str) -> list[Option] | None:
        """Best first. None if no longer phrase starts with these words either."""
        tables = self.files.tables
        if not any(table.has_prefix(source) for table in tables.values()):
            return None
        options: list[Option] = []
        for name, table in tables.items():
            found = [
                self._option(
                    tuple(target.split(" ")), name, parse_scores(scores), "".join(rest[:1])
                )
                for target, scores, *rest in table.rows(source)
                if target
            ]
            found.sort(key=attrgetter("estimate"), reverse=True)
            options += found[: self._limits[name]]
        if options:
            orientations = {row[0]: row[1] for row in self.files.reordering.rows(source)}
            for option in options:
                if scores := orientations.get(" ".join(option.target)):
                    self._oriented(option, parse_scores(scores))
        options.sort(key=attrgetter("estimate"), reverse=True)
        return options

    def _option(
        self, target: Tokens, table: str, scores: tuple[float, ...], alignment: str
    ) -> Option:
        step = self.files.language.step
        total, state = 0.0, ""
        states, running = [], []
        for word in target:
            score, state = step(state, word)
            total += score
            states.append(state)
            running.append(total)
        fixed = self._phrase_weight - self._word_weight * len(target)
        fixed += sum(map(mul, scores, self.weights.get(table, ())))
        estimate = fixed + self.language_weight * total
        remainders = [total - so_far for so_far in running]
        return Option(target, table, scores, alignment, fixed, estimate, states, remainders)


def orientation(last_start: int, last_end: int, start: int, end: int) -> int:
    if start == last_end:
        return MONOTONE
    return SWAP if end == last_start else DISCONTINUOUS


def _weights(config: ModelConfig, feature: Feature) -> tuple[float, ...]:
    count = int(feature.arguments.get("num-features", 1))
    weights = tuple(config.weights.get(feature.name, (1.0,) * count))
    if len(weights) != count:
        cause = _("%(feature)s needs %(count)d weights") % {"feature": feature.name, "count": count}
        raise unreadable(config.folder / "moses.ini", cause)
    return weights


def _check_supported(config: ModelConfig) -> None:
    moses_ini = config.folder / "moses.ini"
    kinds = [feature.kind for feature in config.features]
    for feature in config.features:
        supported = feature.kind == _TABLE or (
            feature.kind in _SINGLE_KINDS and kinds.count(feature.kind) == 1
        )
        if feature.kind == _REORDERING:
            model_type = feature.arguments.get("type", "").removeprefix("wbe-")
            supported &= model_type.startswith("msd-bidirectional-fe")
        if not supported:
            cause = _("the built-in decoder cannot run the feature %(feature)s")
            raise unreadable(moses_ini, cause % {"feature": feature.name})
    if _TABLE not in kinds or _LANGUAGE not in kinds:
        raise unreadable(moses_ini, _("it needs a phrase table and a language model"))
