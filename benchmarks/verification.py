"""How a model's answers are verified: python -m benchmarks.verification

The references stand in for good answers, and damaged copies of them for bad ones. The baseline is
the clinician's checks alone.
"""

from collections.abc import Callable

from benchmarks.common import json_rows
from language.flags import Severity
from terminology.starter import starter_tagger
from translation.checks import check_translation
from translation.engines.base import Request
from translation.engines.glossary import glossary
from translation.engines.verification import find_faults, tidy

ANSWERS: dict[str, Callable[[str], str]] = {
    "the reference": lambda chinese: chinese,
    "its first half": lambda chinese: chinese[: len(chinese) // 2] + "。",
    "advice added": lambda chinese: chinese + "建議多休息並多喝水。",
    "a diagnosis added": lambda chinese: chinese.rstrip("。") + "，併有肺炎。",
    "a remark in front": lambda chinese: "以下是翻譯：" + chinese,
}


def main() -> None:
    tagger = starter_tagger()
    rows = [(tagger.tag(row["en"]), row["zh"]) for row in json_rows("eval/dev.jsonl")]
    for name, damage in ANSWERS.items():
        by_checks = by_verification = 0
        for tagged, reference in rows:
            glosses = glossary(Request(tagged), tagger.lexicon)
            answer = tidy(damage(reference), glosses)
            flags = check_translation(tagged, answer)
            by_checks += any(flag.severity == Severity.ERROR for flag in flags)
            by_verification += bool(find_faults(answer, tagged, glosses, tagger.lexicon))
        shares = f"{by_verification / len(rows):.0%} refused, {by_checks / len(rows):.0%}"
        print(f"{name}: {shares} by the checks alone")


if __name__ == "__main__":
    main()
