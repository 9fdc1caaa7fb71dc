"""Step (c): find the candidates that are a constituent in one of their samples."""

from collections.abc import Sequence

import numpy as np
from django.db.models import F

from core.errors import ConflictError
from core.jobs import JobContext
from language.i18n import gettext_noop
from patterns.mining.algorithms.bundles import unpack
from patterns.mining.algorithms.corpus import Ints, Pattern
from patterns.mining.algorithms.sampling import Parse, Samples, find_constituents
from patterns.mining.models import CachedParse, Chunk, Run, Step
from patterns.mining.parser_choice import parsers
from patterns.mining.parsers.base import Parser, cache_key
from patterns.mining.steps.base import Outcome


class CachingParser:
    def __init__(self, parser: Parser) -> None:
        self.parser, self.signature = parser, parser.signature()
        self.made = self.reused = 0

    def parse(self, sentences: Sequence[Pattern]) -> list[Parse]:
        """New parses are stored at once, so they outlast a killed or cancelled run."""
        keys = [cache_key(self.signature, words) for words in sentences]
        cached = CachedParse.objects.filter(key__in=keys).values_list("key", "constituents")
        parses = {key: bytes(parse) for key, parse in cached}
        new = {key: words for key, words in zip(keys, sentences, strict=True) if key not in parses}
        parses.update(zip(new, self.parser.parse(list(new.values())), strict=True))
        # In key order, so that two workers that insert the same rows cannot deadlock.
        rows = [CachedParse(key, parses[key]) for key in sorted(new)]
        CachedParse.objects.bulk_create(rows, ignore_conflicts=True)
        self.made += len(new)
        self.reused += len(keys) - len(new)
        return [parses[key] for key in keys]


def proven(run: Run) -> Ints:
    """The candidates that finished chunks found to be constituents."""
    found = run.chunks.filter(step=Step.PARSE, output__isnull=False).values_list(
        "output", flat=True
    )
    return np.frombuffer(b"".join(output or b"" for output in found), "<i4")


def work(chunk: Chunk, context: JobContext) -> Outcome:
    if not chunk.input:  # There is no parser, or nothing to parse.
        return Outcome()
    parser = CachingParser(parsers()[chunk.run.parser])
    if parser.signature != chunk.run.parser_signature:
        raise ConflictError(
            gettext_noop(
                "A worker lacks this run's parser model, or has another version of it. "
                "Run medsum get_parser on every worker's machine."
            )
        )
    given = unpack(chunk.input)

    def parse(sentences: Sequence[Pattern]) -> list[Parse]:
        context.progress(parser.made + parser.reused, len(given["corpus"].lengths))
        return parser.parse(sentences)

    samples = Samples(given["patterns"], given["ranks"], given["offsets"])
    found = find_constituents(given["corpus"], samples, given["orders"], parse, proven(chunk.run))
    return Outcome(
        found.astype("<i4").tobytes(),
        run_fields={
            "parses_made": F("parses_made") + parser.made,
            "parses_reused": F("parses_reused") + parser.reused,
        },
    )
