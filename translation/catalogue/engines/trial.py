"""Trying a model against the engines that the hospital has, on text that none of them learned."""

import csv
import re
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from language.i18n import gettext_noop
from translation.catalogue.drafter import current_drafter
from translation.catalogue.engines import registry
from translation.engines.base import Engine
from translation.pieces import Pair
from translation.pipeline import scoring
from translation.pipeline.confidence import DOUBTFUL
from translation.pipeline.result import SentenceDraft, fallback_count
from translation.pipeline.routing import FALLBACK
from translation.smt.phrase.chrf import likeness

SENTENCES = Path(__file__).parent / "data" / "trial.tsv"
ENOUGH_RELEASED, MOST_RELEASED = 60, 150
PROSE_IN_A_SUMMARY = 30
LEAST_GAIN = 1.0  # In chrF. Less than this is chance.
_FIRST_ANSWERS, _TOO_MANY_REFUSED = 15, 0.8

BETTER = gettext_noop("It scored higher, and let no more harm through.")
NO_HIGHER = gettext_noop("It did not score higher.")
MORE_HARM = gettext_noop("It let more harmful drafts through without a flag.")
MOSTLY_REFUSED = gettext_noop("Most of its first answers were refused, so the trial ended early.")

_released_pairs: Callable[[], Sequence[Pair]] = list


class Case(NamedTuple):
    en: str
    zh: str
    must: str = ""  # Patterns for the one thing in it that could harm.
    must_not: str = ""

    def is_harmed_by(self, chinese: str) -> bool:
        says_it = re.search(self.must, chinese)
        return not says_it or bool(self.must_not and re.search(self.must_not, chinese))


def provide_released_pairs(provider: Callable[[], Sequence[Pair]]) -> None:
    """Learning knows which released sentences the built-in model was not trained on."""
    global _released_pairs
    _released_pairs = provider


def shipped_cases() -> list[Case]:
    with SENTENCES.open(encoding="utf-8", newline="") as lines:
        rows = csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE, restval="")
        return [Case(**row) for row in rows]


def run_trial(candidate: Engine, progress: Callable[[int, int], None]) -> dict[str, Any]:
    """Each engine drafts as it would in use, so a refused answer counts as the built-in draft."""
    released = [Case(*pair) for pair in _released_pairs()[-MOST_RELEASED:]]
    is_own_text = len(released) >= ENOUGH_RELEASED
    scored = released if is_own_text else shipped_cases()
    cases = list(dict.fromkeys([*scored, *(case for case in shipped_cases() if case.must)]))
    rivals = [registry.get_engine(registry.BUILTIN)]
    in_use = registry.get_engine()
    if in_use.name != registry.BUILTIN and in_use.model not in ("", candidate.model):
        rivals.append(in_use)
    rows: list[dict[str, Any]] = []
    for engine in (candidate, *rivals):
        drafts, seconds = _draft(engine, cases, progress)
        if engine is candidate:
            is_cut_short = len(drafts) < len(cases)
            cases = cases[: len(drafts)]
        rows.append(_figures(engine, cases, drafts, len(scored)) | {"seconds": seconds})
    verdict = MOSTLY_REFUSED if is_cut_short else _verdict(rows[0], rows[1:])
    return {
        "engines": rows,
        "verdict": verdict,
        "won": verdict == BETTER,
        "is_own_text": is_own_text,
        "sentences": len(cases[: len(scored)]),
        "hazards": sum(bool(case.must) for case in cases),
    }


def _draft(
    engine: Engine, cases: Sequence[Case], progress: Callable[[int, int], None]
) -> tuple[list[SentenceDraft], float]:
    """The drafts, and the seconds that a summary would take."""
    # The memory holds the released sentences, and would hide the differences.
    drafter = replace(current_drafter(registry.BUILTIN), memory=None)
    drafter = replace(drafter, engine=engine, keeps_sure_drafts=True)
    drafts: list[SentenceDraft] = []
    started = time.perf_counter()
    for case in cases:
        progress(len(drafts), len(cases))
        drafts += drafter.draft([case.en], alone=True)
        asked, refused = _asked(engine, drafts), fallback_count(drafts)
        if asked == _FIRST_ANSWERS and refused >= _TOO_MANY_REFUSED * asked:
            break
    return drafts, PROSE_IN_A_SUMMARY * (time.perf_counter() - started) / len(drafts)


def _asked(engine: Engine, drafts: Sequence[SentenceDraft]) -> int:
    return sum(draft.engine == engine.name for draft in drafts) + fallback_count(drafts)


def _figures(
    engine: Engine, cases: Sequence[Case], drafts: Sequence[SentenceDraft], scored: int
) -> dict[str, Any]:
    pairs = list(zip(cases, drafts, strict=False))
    references, targets = zip(*((case.zh, it.target) for case, it in pairs[:scored]), strict=True)
    # A fallback's flag points at no fault, and a model's doubts lessen once it has won.
    passed_over = {FALLBACK, DOUBTFUL}
    unflagged = [(case, it) for case, it in pairs if {f.check for f in it.flags} <= passed_over]
    own = [likeness(it.target, case.zh) for case, it in pairs if it.engine == engine.name]
    return {
        "merit": sum(own) / max(len(own), 1),
        "engine": engine.name,
        "model": engine.model,
        "chrf": scoring.chrf(targets, references),
        "harmful": sum(case.is_harmed_by(draft.target) for case, draft in unflagged),
        "asked": _asked(engine, drafts),
        "refused": fallback_count(drafts),
    }


def _verdict(candidate: dict[str, Any], rivals: Sequence[dict[str, Any]]) -> str:
    if any(candidate["chrf"] < rival["chrf"] + LEAST_GAIN for rival in rivals):
        return NO_HIGHER
    return MORE_HARM if any(candidate["harmful"] > it["harmful"] for it in rivals) else BETTER
