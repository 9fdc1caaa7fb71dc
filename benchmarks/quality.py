"""The built-in engine's quality, speed and size, on a fresh `medsum init`.

The baseline looks each word up in the same dictionary, and keeps the English order.
"""

import resource
import subprocess
import sys
from itertools import starmap

from benchmarks.common import ROOT, json_rows, peak_megabytes, scratch_site, timed


def main() -> None:
    scratch_site()
    with timed() as init:
        subprocess.run([sys.executable, ROOT / "manage.py", "init"], check=True)
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    cpu, size = usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024
    print(f"init: {init.wall:.0f} s, {cpu:.0f} s of CPU, {size:.0f} MB")

    from language.syntax.words import words_of
    from translation.catalogue.drafter import current_drafter
    from translation.engines.base import Engine, Request
    from translation.pieces import Origin, Pair, Piece, Translation
    from translation.pipeline.drafter import Drafter
    from translation.pipeline.scoring import evaluate
    from translation.smt.masked.restoring import as_written, typeset
    from translation.smt.masked.words import Word

    with timed() as loading:
        drafter = current_drafter("builtin")
    print(f"loading the terms and the model: {loading.cpu:.1f} s of CPU")

    class WordForWord(Engine):
        name = model = "word for word"

        def translate_one(self, request: Request) -> Translation:
            tagged = request.tagged
            entries = drafter.tagger.lexicon.words(tagged.units, tagged.text)
            pieces = {entry.start: (Piece(entry.chinese, Origin.TERM),) for entry in entries}
            for word in starmap(Word, words_of(tagged)):
                if not any(entry.start <= word.start < entry.end for entry in entries):
                    pieces[word.start] = word.pieces or (as_written(word, tagged.text),)
            in_order = (piece for start in sorted(pieces) for piece in pieces[start])
            return Translation(typeset(in_order, tagged.text))

    pairs = [Pair(row["en"], row["zh"]) for row in json_rows("eval/dev.jsonl")]
    with timed() as drafting:
        drafter.draft([pair.en for pair in pairs], alone=True)
    print(f"drafting, with tagging and checks: {len(pairs) / drafting.cpu:.0f} sentences a second")
    print(f"this process: {peak_megabytes():.0f} MB")
    for each in (Drafter(drafter.tagger, WordForWord()), drafter):
        scores = evaluate(each, pairs)
        signatures = scores.pop("signatures")
        print(scores)
    print(signatures)

    from summaries.splitting import split_summary
    from translation.pipeline.scoring import unknown_words

    notes = [row for row in json_rows("corpora/mtsamples.jsonl.gz") if "discharge" in row["kind"]]
    drafts = [
        draft
        for note in notes
        for section in split_summary(note["text"])
        for draft in drafter.draft([sentence.text for sentence in section.sentences])
    ]
    share = unknown_words(drafts)
    print(f"unknown words in {len(notes)} US summaries, {len(drafts)} sentences: {share:.2f}%")
    print(f"this process: {peak_megabytes():.0f} MB")


if __name__ == "__main__":
    main()
