"""Words that belong together, though the parse would let them part."""

import re
from bisect import bisect_left
from typing import NamedTuple

from language.analysis import Analysis

_REACH = 8
_UNSPACED = re.compile(r"\b\w++(?:[-/&+]\w++)++|\bNo\. ?\d").finditer  # H&P, re-tried, No. 3


class SetPhrases(NamedTuple):
    whole: list[range]  # They must reach the decoder in one piece: "loss of appetite".
    governed: set[int]  # Prepositions that the dictionary lists with their verb: "result in".


def set_phrases(analysis: Analysis) -> SetPhrases:
    starts = [word.start for word in analysis.syntax.words]
    _states, tags, roles, heads, _sureness = analysis.syntax.reading
    found = SetPhrases([], set())
    for entry in analysis.lexicon.words(analysis.units, analysis.text):
        span = range(bisect_left(starts, entry.start), bisect_left(starts, entry.end))
        if len(span) > 1:
            tops = [at for at in span if heads[at] == at or heads[at] not in span]
            near = range(max(span.start - _REACH, 0), min(span.stop + _REACH, len(heads)))
            holding = {heads[at] for at in near if at not in span and heads[at] in span}
            last = span[-1]
            if len(tops) == 1 and holding <= {*tops}:
                found.whole.append(span)
            elif (
                roles[last].startswith("prep")
                and heads[last] in span
                and tags[heads[last]][0] != "N"
            ):
                found.governed.add(last)
    for run in _UNSPACED(analysis.text):
        span = range(bisect_left(starts, run.start()), bisect_left(starts, run.end()))
        if 1 < len(span) <= _REACH:
            found.whole.append(span)
    return found
