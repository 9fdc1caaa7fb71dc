"""Importing the public lists: its cost, its effect on drafts, and how soon a new term is used."""

import io
import json
import multiprocessing
import sys
from collections import Counter
from multiprocessing.connection import Connection

from benchmarks.common import data_file, json_rows, percentile, scratch_site, timed
from language.starter import starter_pairs
from terminology.starter import starter_tagger

# Under these words lie the largest branches of the index, which a change has to redo.
FIRST_WORDS = ("other", "unspecified", "displaced", "acute", "left", "zorbic")


def agreement() -> None:
    """How often a slot's Chinese stands, character for character, in the starter's reference."""
    total: Counter[str] = Counter()
    found: Counter[str] = Counter()
    for pair in starter_pairs():
        for slot in starter_tagger().tag(pair.en).slots:
            total[slot.slot_class] += 1
            found[slot.slot_class] += slot.chinese.replace(" ", "") in pair.zh.replace(" ", "")
    for name, count in total.most_common():
        print(f"{name}: {found[name] / count:.1%} of {count:,} in the reference")


def dev_chrf() -> float:
    from sacrebleu import corpus_chrf

    from translation.catalogue.drafter import current_drafter

    rows = list(json_rows("eval/dev.jsonl"))
    drafter = current_drafter()
    targets = [drafter.draft([row["en"]], row["section"])[0].target for row in rows]
    return corpus_chrf(targets, [[row["zh"] for row in rows]]).score


def other_process(pipe: Connection) -> None:
    """Tags what it is sent, and answers with the slots' Chinese and the time that took."""
    import django

    django.setup()
    from terminology.selectors import current_tagger

    while sentence := pipe.recv():
        with timed() as timing:
            slots = current_tagger().tag(sentence).slots
        pipe.send(([slot.chinese for slot in slots], timing.cpu))


def new_terms() -> None:
    from terminology.services import save_term

    spawning = multiprocessing.get_context("spawn")
    pipe, far_end = spawning.Pipe()
    process = spawning.Process(target=other_process, args=(far_end,))
    process.start()

    def ask(sentence: str) -> tuple[list[str], float]:
        pipe.send(sentence)
        return pipe.recv()

    print(f"A new process's first sentence: {ask('Fever was noted on 2009/10/9.')[1]:.2f} s")
    pauses, unchanged = [], []
    for letter in "abcdefghij":
        for word in FIRST_WORDS:
            english = f"{word} zorb{letter}itis"
            save_term(english=english, slot_class="DIAGNOSIS", chinese="佐氏炎", user=None)
            chinese, seconds = ask(f"There was {english}.")
            if chinese != ["佐氏炎"]:
                sys.exit(f"The other process did not use {english}.")
            pauses.append(seconds * 1000)
            unchanged.append(ask(f"There was {english}.")[1] * 1000)
    print(
        f"The sentence after each of {len(pauses)} new terms: median {percentile(pauses, 0.5):.1f}"
        f" ms, longest {max(pauses):.0f} ms. With no change: {percentile(unchanged, 0.5):.1f} ms."
    )
    pipe.send("")
    process.join()


def main() -> None:
    agreement()
    scratch_site()
    from django.core.management import call_command

    from terminology.models import Term

    call_command("init", stdout=io.StringIO(), stderr=io.StringIO())
    before = dev_chrf()
    for attempt in ("Import", "Importing again"):
        output = io.StringIO()
        with timed() as timing:
            path = data_file("terminology/terms.tsv.gz")
            call_command("import_terms", path, json=True, stdout=output, stderr=io.StringIO())
        print(f"{attempt}: {timing.cpu:.1f} s, {json.loads(output.getvalue())}")
    print(f"{Term.objects.count():,} terms. chrF before {before:.2f}, after {dev_chrf():.2f}")
    new_terms()


if __name__ == "__main__":
    main()
