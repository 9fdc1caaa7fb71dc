"""Writes language/data/usage.tsv from the starter pairs: python -m benchmarks.build_usage

Where a pair words a term otherwise than any dictionary does, its Chinese is among the characters
that no other term claims. A run of them that keeps coming with the term is taken as a wording.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from language.chinese import ChineseAnalysis
from language.cues import cues_in
from language.starter import StarterPair, starter_pairs
from language.synonyms import USAGE_FILE, usage, usage_key
from language.text import Language
from language.tokens import HAN
from terminology.starter import starter_tagger

LONGEST, FEWEST_PAIRS, LEAST_SHARE, MOST_WORDINGS = 4, 3, 0.35, 6
# A wording must not bring one of these along, or it would hide a change of meaning.
GUARDED = ("negation", "doubt", "side", "direction", "action", "course", "sequence", "site")

Leftover = tuple[set[str], set[str]]


def leftovers(pairs: Iterable[StarterPair]) -> Iterator[Leftover]:
    """For each pair, the English that was not found and the runs of Chinese that are left."""
    for pair in pairs:
        english = starter_tagger().tag(pair.en)
        chinese = ChineseAnalysis(pair.zh, english)
        words = {
            usage_key(term.written)
            for term in chinese.terms
            if not term.target and not english.text.endswith("-", 0, term.source[0])
        }
        runs = {
            run[start:end]
            for run in re.findall(f"[{HAN}]+", chinese.unclaimed)
            for start in range(len(run))
            for end in range(start + 1, min(start + LONGEST, len(run)) + 1)
        }
        yield words, runs


def is_safe(word: str, run: str) -> bool:
    ours, theirs = cues_in(word, Language.ENGLISH), cues_in(run, Language.CHINESE)
    supplied = sum(cue.end - cue.start for cue in theirs.firm("supplied"))
    has_a_loose_end = run[0] in "他她的了於及並或" or run[-1] in "他她的了於及並或時後"
    return (
        supplied < len(run)
        and not has_a_loose_end
        and "negation" not in ours
        and all(
            {cue.value for cue in theirs.firm(topic)}
            <= {cue.value for cue in (*ours.firm(topic), *ours.loose(topic))}
            for topic in GUARDED
        )
    )


def learn(rows: list[Leftover]) -> dict[str, list[str]]:
    word_counts = Counter(word for words, _ in rows for word in words)
    run_counts = Counter(run for _, runs in rows for run in runs)
    together: dict[str, Counter[str]] = defaultdict(Counter)
    for words, runs in rows:
        for word in words:
            together[word].update(run for run in runs if run_counts[run] >= FEWEST_PAIRS)

    def score(word: str, run: str) -> float:
        both = together[word][run]
        if both < FEWEST_PAIRS or both < LEAST_SHARE * run_counts[run]:
            return 0
        return both * (1 + len(run) / 10) / (word_counts[word] + run_counts[run])

    # In each pair a word takes one run and a run serves one word, the surest first.
    chosen: dict[str, Counter[str]] = defaultdict(Counter)
    for words, runs in rows:
        done: set[str] = set()
        taken: set[str] = set()
        options = ((score(word, run), word, run) for word in words for run in runs)
        for _, word, run in sorted((each for each in options if each[0]), reverse=True):
            if word not in done and taken.isdisjoint(run):
                done.add(word)
                taken.update(run)
                chosen[word][run] += 1
    return {
        word: [
            run
            for run, count in sorted(runs.items(), key=lambda item: (-item[1], item[0]))
            if count >= max(FEWEST_PAIRS, word_counts[word] / 25) and is_safe(word, run)
        ][:MOST_WORDINGS]
        for word, runs in chosen.items()
    }


def main() -> None:
    usage().clear()
    wordings = learn(list(leftovers(starter_pairs())))
    lines = [f"{word}\t{' '.join(runs)}\n" for word, runs in sorted(wordings.items()) if runs]
    USAGE_FILE.write_text("".join(["english\tchinese\n", *lines]), encoding="utf-8")
    print(f"{len(lines)} words")


if __name__ == "__main__":
    main()
