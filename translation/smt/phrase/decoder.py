"""The built-in phrase-based decoder. It reads Moses's files and scores as Moses does."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache, cached_property
from itertools import islice
from operator import attrgetter
from pathlib import Path
from typing import Self

from translation.smt.phrase.beam import Search, SpanOptions, best_paths
from translation.smt.phrase.config import CONTEXT, PATTERN_TABLE, ModelConfig, Weights
from translation.smt.phrase.escaping import escape_all, unescape_all
from translation.smt.phrase.model import Model, ModelFiles, Option, Step
from translation.smt.phrase.search import NOTHING, Hypothesis, Segment, SourceSentence
from translation.smt.phrase.tables import Entry, Table, parse_alignment, pattern_table


class Decoder:
    """Never changes once made, so threads may share it. Its variants share the loaded files."""

    def __init__(self, config: ModelConfig, files: ModelFiles) -> None:
        self._config = config
        self._model = Model(config, files)
        self._stack_size = config.number("stack", 200)
        self._distortion_limit = config.number("distortion-limit", -1)

    @classmethod
    def load(cls, moses_ini: Path) -> Self:
        config = ModelConfig.read(moses_ini)
        return cls(config, ModelFiles.read(config))

    @property
    def weights(self) -> Weights:
        return self._model.weights

    def with_weights(self, weights: Weights) -> Self:
        return type(self)(self._config.with_weights(weights), self._model.files)

    def with_patterns(self, entries: Iterable[Entry]) -> Self:
        """With these lexical patterns as the second phrase table."""
        files = self._model.files
        tables = {**files.tables, PATTERN_TABLE: Table(pattern_table(entries).encode())}
        return type(self)(self._config.with_pattern_table(""), files._replace(tables=tables))

    def decode(self, sentence: SourceSentence, nbest: int = 1) -> list[Hypothesis]:
        sentence.validate()
        spans = self._span_options(sentence)
        complete = (
            Search(self._model, sentence, spans, self._stack_size, self._distortion_limit).run()
            # Left to right there are no dead ends.
            or Search(self._model, sentence, spans, self._stack_size, 0).run()
        )
        segment = cache(_segment)  # The candidates share most of their phrases.
        return [
            Hypothesis(
                tuple(map(segment, steps)),
                score,
                _Features(self._model, steps),
                tuple([step.option.estimate for step in steps]),
            )
            for score, steps in islice(best_paths(complete), nbest)
        ]

    def _span_options(self, sentence: SourceSentence) -> SpanOptions:
        model, tokens = self._model, escape_all(sentence.tokens)
        spans = {}
        for start, end, targets in sentence.forced:
            choices = [model.forced_option(escape_all(words), p) for words, p in targets]
            spans[start, end] = sorted(choices, key=lambda option: -option.estimate)
        taken = {position for start, end in spans for position in range(start, end)}
        for start, word in enumerate(tokens):
            if start in taken:
                continue
            for end in range(start + 1, len(tokens) + 1):
                if end - 1 in taken:
                    break
                if (options := model.options(" ".join(tokens[start:end]))) is None:
                    break
                if options:
                    spans[start, end] = self._in_context(options, sentence.leanings[start:end])
            if (start, start + 1) not in spans:
                spans[start, start + 1] = [model.unknown_option(word)]
            if sentence.leanings and NOTHING in sentence.leanings[start]:
                options = [
                    *spans[start, start + 1],
                    model.empty_option(sentence.leanings[start][NOTHING]),
                ]
                spans[start, start + 1] = sorted(options, key=attrgetter("estimate"), reverse=True)
        return spans

    def _in_context(
        self, options: list[Option], leanings: Sequence[Mapping[str, float]]
    ) -> list[Option]:
        gains: dict[str, float] = {}
        for leaning in leanings:
            gains |= {token: gains.get(token, 0.0) + gain for token, gain in leaning.items()}
        gains.pop(NOTHING, None)
        if not gains:
            return options
        [weight] = self._model.weights[CONTEXT]
        found = [
            option.in_context(sum([gains.get(token, 0.0) for token in option.target]), weight)
            for option in options
        ]
        return sorted(found, key=attrgetter("estimate"), reverse=True)


class _Features(Mapping[str, tuple[float, ...]]):
    """Worked out on first use: tuning needs them, drafting does not."""

    def __init__(self, model: Model, steps: Sequence[Step]) -> None:
        self._model, self._steps = model, steps

    @cached_property
    def _values(self) -> dict[str, tuple[float, ...]]:
        return self._model.features(self._steps)

    def __getitem__(self, name: str) -> tuple[float, ...]:
        return self._values[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._values)

    def __len__(self) -> int:
        return len(self._values)


def _segment(step: Step) -> Segment:
    start, end, option = step
    return Segment(
        start,
        end,
        unescape_all(option.target),
        parse_alignment(option.alignment),
        forced=option.forced,
        unknown=not option.table,
        pattern=option.table == PATTERN_TABLE,
    )
