"""How a model's answers are verified: python -m benchmarks.verification

References stand in for good answers; harmful twins and damaged references, for bad ones.
"""

from collections import Counter
from collections.abc import Callable, Iterable

from benchmarks.common import json_rows
from language.flags import Severity
from terminology.starter import starter_tagger
from translation.engines.base import Request
from translation.engines.glossary import glossary
from translation.engines.verification import tidy, verify

DAMAGE: dict[str, Callable[[str], str]] = {
    "cut in half": lambda chinese: chinese[: len(chinese) // 2] + "。",
    "with advice added": lambda chinese: chinese + "建議多休息並多喝水。",
    "with a diagnosis added": lambda chinese: chinese.rstrip("。") + "，併有肺炎。",
    "with a remark in front": lambda chinese: "以下是翻譯：" + chinese,
}
OUTCOMES = ("refused", "shown with a warning", "shown as clean")


def outcome(english: str, answer: str) -> str:
    tagged = starter_tagger().tag(english)
    glosses = glossary(Request(tagged), tagged.lexicon)
    flags = verify(tidy(answer, glosses), tagged, glosses)
    if any(flag.severity is Severity.ERROR for flag in flags):
        return OUTCOMES[0]
    return OUTCOMES[1] if flags else OUTCOMES[2]


def report(name: str, pairs: Iterable[tuple[str, str]]) -> None:
    counts = Counter(outcome(*pair) for pair in pairs)
    cells = (f"{counts[each]} ({counts[each] / counts.total():.1%})" for each in OUTCOMES)
    print(f"| {name} | {counts.total()} | {' | '.join(cells)} |")


def main() -> None:
    print(f"| Answers | Number | {' | '.join(map(str.capitalize, OUTCOMES))} |")
    print("| --- | ---: | ---: | ---: | ---: |")
    for name, column in (("dev", "zh"), ("real-dev", "zh"), ("orders", "good")):
        rows = json_rows(f"eval/{name}.jsonl")
        report(f"References of `{name}`", ((row["en"], row[column]) for row in rows))
    for name in ("orders", "safety"):
        rows = json_rows(f"eval/{name}.jsonl")
        report(f"Harmful twins of `{name}`", ((row["en"], row["bad"]) for row in rows))
    for name, damage in DAMAGE.items():
        rows = json_rows("eval/dev.jsonl")
        report(f"`dev` {name}", ((row["en"], damage(row["zh"])) for row in rows))


if __name__ == "__main__":
    main()
