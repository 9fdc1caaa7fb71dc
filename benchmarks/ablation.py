"""What each part adds to the built-in draft, on the dev set: python -m benchmarks.ablation

Each row adds one part to the row before. Nothing is trained or tuned on the dev set.
"""

import tempfile
from dataclasses import replace
from pathlib import Path

from benchmarks.common import json_rows, scratch_site
from language.standing import Standing
from language.starter import starter_pairs, starter_patterns


def main() -> None:
    scratch_site()
    from language.lexicon import Lexicon
    from language.tagger import Tagger
    from patterns.book import Pattern, PatternBook
    from terminology.services import load_starter_terms
    from terminology.starter import starter_tagger
    from translation.catalogue.live import lexical_entries
    from translation.engines.builtin.engine import PhraseEngine
    from translation.learning.held_out import split
    from translation.learning.selectors import current_memory
    from translation.learning.services import remembering
    from translation.learning.tmx import Unit
    from translation.learning.tuning import fit_weights
    from translation.pieces import Pair
    from translation.pipeline.drafter import Drafter
    from translation.pipeline.scoring import evaluate
    from translation.smt.masked.model import SourceModel
    from translation.smt.phrase.decoder import Decoder
    from translation.smt.training import train_model

    dev = [Pair(row["en"], row["zh"]) for row in json_rows("eval/dev.jsonl")]
    parts = split(Pair(pair.en, pair.zh) for pair in starter_pairs())
    training = parts.training + parts.judging

    def trained(tagger: Tagger) -> tuple[Decoder, SourceModel]:
        with tempfile.TemporaryDirectory() as folder:
            moses_ini = train_model(training, tagger, Path(folder)).moses_ini
            return Decoder.load(moses_ini), SourceModel.load(Path(folder))

    def report(name: str, drafter: Drafter) -> None:
        scores = evaluate(drafter, dev)
        print(
            f"| {name} | {scores['chrf']:.1f} | {scores['ter']:.1f} "
            f"| {scores['sentences_with_errors']} |",
            flush=True,
        )

    print(f"Trained on {len(training)} starter pairs, tuned on {len(parts.tuning)} others.\n")
    print("| | chrF | TER | Drafts with an error |\n| --- | ---: | ---: | ---: |")
    tagger = starter_tagger()
    decoder, source_model = trained(tagger)
    bare = Tagger(Lexicon())
    report("Engine alone", Drafter(bare, PhraseEngine(*trained(bare), bare.lexicon, "")))

    def engine(decoder: Decoder) -> PhraseEngine:
        return PhraseEngine(decoder, source_model, tagger.lexicon, "")

    report("+ terms", Drafter(tagger, engine(decoder)))
    approved = [
        Pattern.parse(row["english"], row["chinese"], Standing.APPROVED)
        for row in starter_patterns()
    ]
    lexical = PatternBook([pattern for pattern in approved if not pattern.is_class])
    decoder = decoder.with_patterns(lexical_entries(lexical))
    report("+ lexical patterns", Drafter(tagger, engine(decoder), lexical))
    drafter = Drafter(tagger, engine(decoder), PatternBook(approved))
    report("+ class patterns", drafter)

    load_starter_terms()
    entries = remembering.prepare_import([Unit(*pair) for pair in training])
    intake = remembering.import_entries(entries=entries, source="starter", approved=True, user=None)
    drafter = replace(drafter, memory=current_memory())
    report("+ memory", drafter)
    tuning = fit_weights(drafter, parts.tuning)
    report("+ tuning", replace(drafter, engine=engine(decoder.with_weights(tuning.weights))))
    classes = sum(pattern.is_class for pattern in approved)
    print(f"\n{len(approved) - classes} lexical and {classes} class patterns; memory: {intake}")


if __name__ == "__main__":
    main()
