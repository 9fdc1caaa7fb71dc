"""Reading runs, their patterns, samples and coverage."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from django.db.models import OuterRef, QuerySet, Subquery

from core.caching import Latest
from language.slots import Slot, Unit
from language.text import within
from patterns import notation
from patterns.mining.algorithms import text_coverage
from patterns.mining.algorithms.bundles import unpack
from patterns.mining.algorithms.corpus import Corpus, Ints
from patterns.mining.algorithms.shared_words import unshared_in
from patterns.mining.models import CoverageSample, MinedPattern, Run, SharedWords
from patterns.models import BilingualPattern
from summaries.identifiers import Identifier, Kind, find_identifiers
from summaries.models import Sentence
from terminology.selectors import current_tagger

_sampled_corpus: Latest[Corpus] = Latest()
_words: Latest[Ints] = Latest()


class Sample(NamedTuple):
    """A sentence with identifiers and its patient's own words masked.

    `text[start:end]` is the pattern.
    """

    sentence_id: int
    summary_id: int
    text: str
    start: int
    end: int
    # By position in the pattern. A slot that identifies someone has the mask for its Chinese.
    slots: dict[int, Slot]

    @property
    def pieces(self) -> tuple[str, str, str]:
        return self.text[: self.start], self.text[self.start : self.end], self.text[self.end :]


def latest_run() -> Run | None:
    """The run that fills the queues: the last to have found patterns, or an admin's choice."""
    done = Run.objects.filter(status=Run.Status.DONE, chosen_at__isnull=False)
    return done.order_by("-chosen_at", "-pk").first()


def running_run() -> Run | None:
    return Run.objects.filter(status=Run.Status.RUNNING).first()


def queue(run: Run, *, is_class: bool) -> QuerySet[MinedPattern]:
    return run.patterns.filter(is_class=is_class, position__isnull=False).order_by("position")


def browse(
    run: Run, *, kind: str = "class", order: int | None = None, text: str = ""
) -> QuerySet[MinedPattern]:
    """The class queue, the lexical queue or the covered patterns, with their translations."""
    if kind == "covered":
        found = run.patterns.filter(position=None).order_by("-count", "key")
    else:
        found = queue(run, is_class=kind == "class")
    if order:
        found = found.filter(order=order)
    classes = {chinese: name for name, chinese in notation.CHINESE_NAMES.items()}
    classes |= {name: name for name in notation.CLASS_NAMES}
    for word in text.split():
        found = found.filter(key__icontains=classes.get(word.rstrip("0123456789"), word))
    return with_translations(found)


def cluster_of(pattern: MinedPattern) -> QuerySet[MinedPattern]:
    """The other members, commonest first."""
    members = pattern.run.patterns.filter(cluster=pattern.cluster or 0).exclude(pk=pattern.pk)
    return with_translations(members.order_by("frequency_position"))


def with_translations(patterns: QuerySet[MinedPattern]) -> QuerySet[MinedPattern]:
    translated = BilingualPattern.objects.filter(key=OuterRef("key"))
    return patterns.annotate(
        chinese=Subquery(translated.values("chinese")),
        standing=Subquery(translated.values("standing")),
    )


def samples(key: str) -> list[Sample]:
    """From the latest finished run that found the pattern."""
    done = Run.objects.filter(status=Run.Status.DONE)
    mined = MinedPattern.objects.filter(run__in=done, key=key).order_by("-run__chosen_at").first()
    return samples_of(mined) if mined else []


def samples_of(pattern: MinedPattern) -> list[Sample]:
    """Up to ten. A sentence that was deleted, or whose terms have changed, is left out."""
    sentences = (
        Sentence.objects.select_related("section__summary")
        .defer("section__summary__text")
        .in_bulk(pattern.sample_ids)
    )
    words = _shared_words()
    tagger, wanted, found = current_tagger(), list(pattern.keys), []
    for sentence in filter(None, map(sentences.get, pattern.sample_ids)):
        tagged = tagger.tag(sentence.text)
        keys = tagged.keys
        for start in range(len(keys)):
            if keys[start : start + len(wanted)] == wanted:
                found.append(_masked(sentence, tagged.units[start : start + len(wanted)], words))
                break
    return found


def _shared_words() -> Ints:
    stored = SharedWords.objects.filter(run__status=Run.Status.DONE).order_by("-run")
    newest = stored.values_list("pk", flat=True).first()
    hashes = stored.values_list("hashes", flat=True)
    return _words.get(newest, lambda: np.frombuffer(hashes.first() or b"", "<i8"))


def _to_mask(sentence: Sentence, units: Sequence[Unit], words: Ints) -> list[Identifier]:
    """The pattern's own words are shared, or it would not have been mined."""
    found = find_identifiers(sentence.text, sentence.section.summary.known_identifiers)
    spared = [(unit.start, unit.end) for unit in units if not unit.slot]
    spared += [(identifier.start, identifier.end) for identifier in found]
    masks = [*found]
    for span in unshared_in(sentence.text, words):
        if not any(within(span, other) for other in spared):
            masks.append(Identifier(*span, Kind.OWN))
    merged: list[Identifier] = []
    for mask in sorted(masks):
        gap = sentence.text[merged[-1].end : mask.start] if merged else "."
        if not gap or (gap in (" ", "-") and mask.kind is merged[-1].kind is Kind.OWN):
            merged[-1] = merged[-1]._replace(end=max(mask.end, merged[-1].end))
        else:
            merged.append(mask)
    return merged


def _masked(sentence: Sentence, units: Sequence[Unit], words: Ints) -> Sample:
    identifiers = _to_mask(sentence, units, words)
    text = sentence.text
    for identifier in reversed(identifiers):
        text = text[: identifier.start] + identifier.mask + text[identifier.end :]
    slots = {}
    for position, unit in enumerate(units):
        if slot := unit.slot:
            start, end = _masked_span(slot.start, slot.end, identifiers)
            shown = text[start:end]
            if shown != sentence.text[slot.start : slot.end]:
                slot = slot._replace(text=shown, chinese=shown, other_readings=())
            slots[position] = slot._replace(start=start, end=end)
    span = _masked_span(units[0].start, units[-1].end, identifiers)
    return Sample(sentence.pk, sentence.section.summary_id, text, *span, slots)


def _masked_span(start: int, end: int, identifiers: Sequence[Identifier]) -> tuple[int, int]:
    """Where a span lies after masking. It takes in the whole of any mask that it touches."""
    for identifier in identifiers:
        if identifier.start < end and start < identifier.end:
            start, end = min(start, identifier.start), max(end, identifier.end)

    def shifted(offset: int) -> int:
        return offset + sum(len(i.mask) - (i.end - i.start) for i in identifiers if i.end <= offset)

    return shifted(start), shifted(end)


def coverage_after(groups: Iterable[Iterable[str]]) -> list[float]:
    """The share of the latest run's tokens covered once each group of keys has been added.

    Exact up to half a million tokens; above that, measured on a random sample of that size.
    """
    added = [[notation.split_key(key) for key in group] for group in groups]
    stored = CoverageSample.objects.filter(run__status=Run.Status.DONE).order_by("-run")
    newest = stored.values_list("pk", flat=True).first()
    if newest is None:
        return [0.0] * len(added)
    corpus = _sampled_corpus.get(newest, lambda: unpack(stored.get(pk=newest).corpus)["corpus"])
    footprints = text_coverage.find_footprints(corpus, [p for group in added for p in group])
    covered = np.zeros(len(corpus.tokens), np.bool_)
    gains = [sum(text_coverage.cover(covered, group, footprints)) for group in added]
    return [tokens / max(len(covered), 1) for tokens in np.cumsum(gains).tolist()]
