"""What is written to Moses and how its answer is read.

Moses signals almost no error: bad input gives an empty line, leaked markup or a crash. So
everything is escaped on the way in, and every answer is checked against its sentence.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Container

from translation.smt.phrase.escaping import Tokens, escape, escape_all, unescape_all
from translation.smt.phrase.search import ForcedSpan, Hypothesis, Segment, SourceSentence
from translation.smt.phrase.tables import parse_alignment

# A longer forced span would be dropped silently. Moses's tables grow with this number.
LONGEST_SPAN = 100
_UNKNOWN_MARK = "|"  # No escaped token contains it.


class BadAnswerError(ValueError):
    """Moses's output is not a translation of what it was sent."""


def arguments(nbest: int) -> list[str]:
    return [
        *("-v", "0", "-threads", "1"),
        *("-xml-input", "exclusive", "-max-phrase-length", str(LONGEST_SPAN)),
        *("-n-best-list", "-", str(nbest), "distinct"),
        *("-include-segmentation-in-n-best", "-print-alignment-info-in-n-best"),
        *("-mark-unknown", "-unknown-word-prefix", _UNKNOWN_MARK),
    ]


def markup(sentence: SourceSentence) -> str:
    """The sentence as one line of XML input."""
    sentence.validate()
    opening: dict[int, list[str]] = defaultdict(list)
    closing: dict[int, list[str]] = defaultdict(list)
    zones = _nested_zones(sentence)
    # Moses confines a wall to its zone. Walls at the zone's edges make it bind the sentence.
    walls = {*sentence.walls}
    walls.update(edge for zone in zones for edge in zone if _has_inside(zone, sentence.walls))
    for wall in walls:
        if 0 < wall < len(sentence.tokens):
            opening[wall].append("<wall/>")
    for start, end in zones:
        opening[start].append("<zone>")
        closing[end].append("</zone>")
    for span in sentence.forced:
        opening[span.start].append(_opening_tag(span))
        closing[span.end].insert(0, "</n>")
        for inside in range(span.start + 1, span.end):
            opening[inside].clear()

    parts = []
    for position, token in enumerate(sentence.tokens):
        parts += [*opening[position], escape(token), *closing[position + 1]]
    return " ".join(parts)


def without_long_spans(sentence: SourceSentence) -> tuple[SourceSentence, list[int]]:
    """The sentence with over-long forced spans cut short, and each kept token's old position."""
    dropped = {
        position
        for span in sentence.forced
        for position in range(span.start + LONGEST_SPAN, span.end)
    }
    kept = [position for position in range(len(sentence.tokens) + 1) if position not in dropped]

    def moved(position: int) -> int:
        return bisect_left(kept, position)

    zones = ((moved(start), moved(end)) for start, end in sentence.zones)
    shortened = SourceSentence(
        tuple(sentence.tokens[position] for position in kept[:-1]),
        tuple(ForcedSpan(moved(start), moved(end), to) for start, end, to in sentence.forced),
        tuple(map(moved, sentence.walls)),
        tuple((start, end) for start, end in zones if start < end),
    )
    return shortened, kept


def read_hypothesis(
    line: str, sentence: SourceSentence, patterns: Container[tuple[Tokens, Tokens]] = ()
) -> Hypothesis:
    """One line of the n-best list. It must cover each word once and hold every forced span."""
    try:
        _, text, features, score, segmentation, links = line.split(" |||")
        hypothesis = Hypothesis(
            _segments(text, segmentation, links, sentence, patterns),
            float(score),
            _features(features),
        )
    except (ValueError, KeyError):
        raise BadAnswerError("unreadable") from None
    covered = [at for segment in hypothesis.segments for at in range(segment.start, segment.end)]
    if sorted(covered) != list(range(len(sentence.tokens))):
        raise BadAnswerError("words lost")
    targets = {(segment.start, segment.end): segment.target for segment in hypothesis.segments}
    if not all(targets.values()):
        raise BadAnswerError("words deleted")
    for start, end, allowed in sentence.forced:
        if targets.get((start, end)) not in [words for words, _ in allowed]:
            raise BadAnswerError("forced span lost")
    return hypothesis


def _has_inside(span: tuple[int, int], positions: tuple[int, ...]) -> bool:
    return any(span[0] < position < span[1] for position in positions)


def _nested_zones(sentence: SourceSentence) -> list[tuple[int, int]]:
    """Tags cannot cross, so a zone grows to take in a span or a zone that it cuts."""
    fixed = [(span.start, span.end) for span in sentence.forced]
    zones: set[tuple[int, int]] = set()
    for start, end in sorted(sentence.zones, key=lambda zone: (zone[0], -zone[1])):
        for first, last in fixed:
            start, end = (
                first if first < start < last else start,
                last if first < end < last else end,
            )
        for first, last in sorted(zones, key=lambda zone: zone[1] - zone[0]):
            if first < start < last < end:
                start = first
        zones.add((start, end))
    return sorted(zones)


def _opening_tag(span: ForcedSpan) -> str:
    translations = "||".join(" ".join(escape_all(words)) for words, _ in span.targets)
    probabilities = "||".join(f"{probability:.6g}" for _, probability in span.targets)
    return f'<n translation="{translations}" prob="{probabilities}">'


def _segments(
    text: str,
    segmentation: str,
    links: str,
    sentence: SourceSentence,
    patterns: Container[tuple[Tokens, Tokens]],
) -> tuple[Segment, ...]:
    words = [word for word in text.split(" ") if word]
    alignment = parse_alignment(links)
    forced = {(span.start, span.end) for span in sentence.forced}
    segments = []
    for pair in segmentation.split():
        (start, end), (first, last) = map(_range, pair.split("="))
        written = words[first:last]
        target = unescape_all(word.removeprefix(_UNKNOWN_MARK) for word in written)
        is_forced = (start, end) in forced
        segments.append(
            Segment(
                start,
                end,
                target,
                tuple((s - start, t - first) for s, t in alignment if start <= s < end),
                forced=is_forced,
                unknown=any(word.startswith(_UNKNOWN_MARK) for word in written),
                pattern=not is_forced and (sentence.tokens[start:end], target) in patterns,
            )
        )
    return tuple(segments)


def _range(text: str) -> tuple[int, int]:
    first, _, last = text.partition("-")
    return int(first), int(last or first) + 1


def _features(text: str) -> dict[str, tuple[float, ...]]:
    features: dict[str, tuple[float, ...]] = {}
    name = ""
    for item in text.split():
        if item.endswith("="):
            name = item[:-1]
            features[name] = ()
        else:
            features[name] += (float(item),)
    return features
