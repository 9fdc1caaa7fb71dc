"""Text that the syntax network has not learned, and that is no part of the scoring sets."""

import zlib

from benchmarks.common import json_rows
from language.starter import StarterPair
from summaries.splitting import split_summary


def is_held_out(pair: StarterPair) -> bool:
    """One starter summary in twenty-five."""
    return zlib.crc32(pair.doc.encode()) % 25 == 0


def other_real_sentences() -> list[str]:
    """Of the US discharge summaries that are not in `real-dev.jsonl`."""
    scored = {row["doc"] for row in json_rows("eval/real-dev.jsonl")}
    return [
        block.text
        for note in json_rows("corpora/mtsamples.jsonl.gz")
        if "discharge" in note["kind"] and note["id"] not in scored
        for section in split_summary(note["text"])
        for block in section.blocks
    ]
