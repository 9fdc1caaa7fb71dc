"""Moses as a `PhraseDecoder`: started on first use, and replaced when it dies or hangs."""

import tempfile
import threading
import weakref
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from core.errors import InputError
from language.i18n import gettext as _
from translation.engines.base import EngineError
from translation.engines.moses import protocol
from translation.engines.moses.process import MosesProcess, ProcessEndedError
from translation.engines.outage import Outage
from translation.smt.phrase.config import ModelConfig, Weights
from translation.smt.phrase.search import Hypothesis, SourceSentence
from translation.smt.phrase.tables import Entry, pattern_table

_FAILURES_BEFORE_OUTAGE = 3
# MedSum sets how Moses reads and writes. These would open a port, or keep patient text in files.
_KEPT_SECTIONS = frozenset(
    {
        *("input-factors", "output-factors", "mapping", "decoding-graph-backoff"),
        *("distortion-limit", "stack", "beam-threshold", "monotone-at-punctuation"),
        *("search-algorithm", "cube-pruning-pop-limit", "early-distortion-cost"),
        *("max-trans-opt-per-coverage", "weight-file"),
    }
)


class MosesOptions(NamedTuple):
    binary: str
    sentence_seconds: float = 30
    loading_seconds: float = 600


class MosesDecoder:
    def __init__(
        self,
        options: MosesOptions,
        moses_ini: Path,
        patterns: Iterable[Entry] = (),
        weights: Weights | None = None,
    ) -> None:
        """`patterns` are the second phrase table, and `weights` replace those in moses.ini."""
        self._options, self._moses_ini, self._weights = options, moses_ini, weights or {}
        self._patterns = frozenset((tuple(source), tuple(target)) for source, target in patterns)
        self._lock = threading.RLock()
        self._outage = Outage()
        self._process: MosesProcess | None = None
        self._nbest = 1
        self._failures = 0

    @property
    def pid(self) -> int | None:
        return self._process.pid if self._process else None

    def decode(self, sentence: SourceSentence, nbest: int = 1) -> list[Hypothesis]:
        if not sentence.tokens:
            return [Hypothesis((), 0.0, {})]
        sent, positions = protocol.without_long_spans(sentence)
        found = []
        for line in self._ask(protocol.markup(sent), nbest):
            with suppress(protocol.BadAnswerError):
                found.append(protocol.read_hypothesis(line, sent, self._patterns))
        if not found:
            raise EngineError(_("Moses lost part of the sentence."))
        return [_at_positions(hypothesis, positions) for hypothesis in found[:nbest]]

    def forget_outage(self) -> None:
        self._outage.end()

    def close(self) -> None:
        with self._lock:
            if self._process:
                self._close_process()
                self._process = None

    def _ask(self, line: str, nbest: int) -> list[str]:
        with self._lock:
            self._outage.check()
            if nbest > self._nbest:  # The length of the list is fixed when Moses starts.
                self._nbest = nbest
                self.close()
            try:
                try:
                    answer = self._running().ask(line, self._options.sentence_seconds)
                except ProcessEndedError:  # Something other than this sentence may have killed it.
                    self.close()
                    answer = self._running().ask(line, self._options.sentence_seconds)
            except ProcessEndedError:
                raise self._failed(_("Moses stopped on this sentence.")) from None
            except TimeoutError:
                raise self._failed(_("Moses did not answer in time.")) from None
            except BaseException:  # An unread answer would be taken for the next sentence's.
                self.close()
                raise
            self._failures = 0
            return answer

    def _failed(self, cause: str) -> EngineError:
        self.close()
        self._failures += 1
        is_down = self._failures >= _FAILURES_BEFORE_OUTAGE
        return self._outage.begin(cause) if is_down else EngineError(cause)

    def _running(self) -> MosesProcess:
        if self._process and self._process.is_usable:
            return self._process
        self.close()
        # Moses reads both files while it loads, and never again.
        with tempfile.TemporaryDirectory(prefix="medsum-moses-") as scratch:
            try:
                process = self._process = self._start(Path(scratch))
                self._close_process = weakref.finalize(self, process.close)
                process.wait_until_loaded(self._options.loading_seconds)
            except InputError as error:
                cause = str(error)
            except TimeoutError:
                cause = _("Loading the model took longer than MEDSUM_MOSES_LOAD_SECONDS.")
            except OSError as error:
                cause = f"{self._options.binary}: {error.strerror}."
            except ProcessEndedError:
                cause = process.loading_error or _("It ended without a message.")
            else:
                return process
        self.close()
        raise self._outage.begin(_("Moses could not start. %(cause)s") % {"cause": cause})

    def _start(self, scratch: Path) -> MosesProcess:
        table, moses_ini = scratch / "patterns.txt", scratch / "moses.ini"
        table.write_text(pattern_table(Entry(*entry) for entry in self._patterns), "utf-8")
        config = ModelConfig.read(self._moses_ini).with_pattern_table(str(table))
        config = config.with_weights(self._weights)
        sections = {name: rows for name, rows in config.sections.items() if name in _KEPT_SECTIONS}
        moses_ini.write_text(replace(config, sections=sections).text(), "utf-8")
        command = [self._options.binary, "-f", str(moses_ini), *protocol.arguments(self._nbest)]
        return MosesProcess(command, config.folder)


def _at_positions(hypothesis: Hypothesis, positions: list[int]) -> Hypothesis:
    segments = (
        segment._replace(start=positions[segment.start], end=positions[segment.end])
        for segment in hypothesis.segments
    )
    return replace(hypothesis, segments=tuple(segments))
