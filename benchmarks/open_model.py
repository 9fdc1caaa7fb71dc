"""A model forced into use, beside the built-in engine and a stand-in that replays the references.

    python -m benchmarks.open_model MODEL [SENTENCES]

MODEL is a GGUF file or a Transformers folder. It reads the installation in MEDSUM_HOME, which must
have had `medsum init`, and stores nothing.
"""

import os
import sys
from dataclasses import replace

import django

from benchmarks.common import json_rows

BAD_BELOW = 35  # Sentence chrF.


class Replay:
    def __init__(self, references):
        self.references = references
        self.options = type("Options", (), {"source": ""})

    def generate(self, prompt, sentence, tokens):
        from translation.engines.generative import Reply

        return Reply(self.references[sentence], True)


def report(title, engine, rows):
    from translation.catalogue.drafter import current_drafter
    from translation.catalogue.engines.trial import run_trial
    from translation.pipeline.result import fallback_count
    from translation.pipeline.scoring import chrf

    if engine.is_generative:
        trial = run_trial(engine, lambda done, total: None)
        print(f"{title}: {trial}", file=sys.stderr)
        engine.merit = trial["engines"][0]["merit"]
    drafter = replace(current_drafter("builtin"), engine=engine, keeps_sure_drafts=True)
    drafts = drafter.draft([row["en"] for row in rows], alone=True)
    answers = []  # The engine's own text, the reference, and whether it was shown with no flag.
    for draft, row in zip(drafts, rows, strict=True):
        if draft.engine == engine.name:
            answers.append((draft.target, row["zh"], not draft.flags))
        elif fallback_count([draft]):
            refused = draft.translation.refused
            answers.append((refused[0].text if refused else "", row["zh"], False))
    bad = [clean for text, reference, clean in answers if chrf([text], [reference]) < BAD_BELOW]
    texts, references, clean = zip(*answers, strict=True)
    in_use = chrf([draft.target for draft in drafts], [row["zh"] for row in rows])
    print(
        f"| {title} | {len(answers)} | {chrf(texts, references):.1f} | {in_use:.1f} "
        f"| {fallback_count(drafts)} | {sum(clean)} | {sum(bad)} of {len(bad)} |",
        flush=True,
    )


def main():
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "medsum_site.settings")
    django.setup()
    from terminology.selectors import current_tagger
    from translation.catalogue.engines import registry
    from translation.catalogue.engines.trial import shipped_cases
    from translation.engines.neural.engine import NeuralEngine

    rows = list(json_rows("eval/real-dev.jsonl"))
    rows = rows[:: max(1, len(rows) // int(sys.argv[2]))] if len(sys.argv) > 2 else rows
    print(f"{len(rows)} sentences")
    print("| Engine | Asked | Its chrF | chrF in use | Refused | No flag | Bad, with no flag |")
    report("Built-in", registry.get_engine("builtin"), rows)
    replay = Replay({row["en"]: row["zh"] for row in rows} | dict(it[:2] for it in shipped_cases()))
    report("The references", NeuralEngine(replay, current_tagger().lexicon, "replay"), rows)
    report(sys.argv[1], registry.new_neural_engine(sys.argv[1], sys.argv[1]), rows)


if __name__ == "__main__":
    main()
