"""Reading and writing moses.ini."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple, Self

from core.errors import InputError
from language.i18n import gettext as _

Weights = Mapping[str, tuple[float, ...]]

PATTERN_TABLE = "Patterns0"
PATTERN_WEIGHT = 0.3
# The one feature that Moses lacks, so it is never in moses.ini.
CONTEXT = "Context0"
CONTEXT_WEIGHT = 0.38


class Feature(NamedTuple):
    kind: str
    name: str
    arguments: Mapping[str, str]

    @property
    def is_table(self) -> bool:
        return self.kind.startswith(("PhraseDictionary", "ProbingPT", "Mmsapt"))

    def line(self) -> str:
        arguments = (f"{key}={value}" for key, value in self.arguments.items())
        return " ".join([self.kind, f"name={self.name}", *arguments])


@dataclass(frozen=True, slots=True)
class ModelConfig:
    """Relative paths start at `folder`, so a model can be moved."""

    folder: Path
    features: tuple[Feature, ...]
    weights: Weights
    sections: Mapping[str, Sequence[str]]  # Every other section, as written.

    @classmethod
    def read(cls, moses_ini: Path) -> Self:
        try:
            sections = _sections(moses_ini.read_text(encoding="utf-8-sig"))
            features = _features(sections.pop("feature"))
            weights = {
                name.strip(): tuple(map(float, values.split()))
                for name, values in (line.split("=") for line in sections.pop("weight", []))
            }
        except OSError as error:
            raise unreadable(moses_ini, error.strerror or "") from error
        except (KeyError, ValueError) as error:
            cause = _("it needs a [feature] section and weights of the form Name= 0.2")
            raise unreadable(moses_ini, cause) from error
        return cls(moses_ini.resolve().parent, features, weights, sections)

    def text(self) -> str:
        sections = {
            **self.sections,
            "feature": [feature.line() for feature in self.features],
            "weight": [
                f"{name}= {' '.join(f'{value:.6g}' for value in values)}"
                for name, values in self.weights.items()
                if name != CONTEXT
            ],
        }
        return "\n".join("\n".join([f"[{name}]", *lines, ""]) for name, lines in sections.items())

    def number(self, section: str, default: int) -> int:
        lines = self.sections.get(section)
        return int(lines[0]) if lines else default

    def path(self, feature: Feature) -> Path:
        """Like Moses, falls back on the gzipped file."""
        path = self.folder / feature.arguments["path"]
        gzipped = path.with_name(path.name + ".gz")
        return gzipped if not path.exists() and gzipped.exists() else path

    def with_weights(self, weights: Weights) -> Self:
        return replace(self, weights={**self.weights, **weights})

    def with_pattern_table(self, path: str) -> Self:
        """With the table of approved lexical patterns at `path`, competing with the others."""
        arguments = {"num-features": "1", "path": path, "input-factor": "0", "output-factor": "0"}
        table = Feature("PhraseDictionaryMemory", PATTERN_TABLE, arguments)
        if any(feature.name == PATTERN_TABLE for feature in self.features):
            features = (table if each.name == PATTERN_TABLE else each for each in self.features)
            return replace(self, features=tuple(features))
        # A step without a number in front belongs to decoding path 0.
        steps = [
            step if step[0].isdigit() else f"0 {step}"
            for step in self.sections.get("mapping", ["0 T 0"])
        ]
        last_path = max(int(step.split()[0]) for step in steps)
        steps.append(f"{last_path + 1} T {sum(feature.is_table for feature in self.features)}")
        return replace(
            self,
            features=(*self.features, table),
            weights={**self.weights, PATTERN_TABLE: (PATTERN_WEIGHT,)},
            sections={**self.sections, "mapping": steps},
        )


def write_weights(moses_ini: Path, weights: Weights) -> None:
    moses_ini.write_text(ModelConfig.read(moses_ini).with_weights(weights).text(), "utf-8")


def unreadable(path: Path, cause: str) -> InputError:
    message = _("The model file %(file)s cannot be used: %(cause)s")
    return InputError(message % {"file": path, "cause": cause})


def _sections(text: str) -> dict[str, list[str]]:
    sections: dict[str, list[str]] = {}
    current: list[str] = []
    for raw in text.splitlines():
        line = raw.partition("#")[0].strip()
        if heading := re.fullmatch(r"\[(.+)]", line):
            current = sections.setdefault(heading[1], [])
        elif line:
            current.append(line)
    return sections


def _features(lines: Sequence[str]) -> tuple[Feature, ...]:
    features: list[Feature] = []
    for line in lines:
        kind, *pairs = line.split()
        arguments = dict(pair.split("=", 1) for pair in pairs)
        default_name = f"{kind}{sum(feature.kind == kind for feature in features)}"
        features.append(Feature(kind, arguments.pop("name", default_name), arguments))
    return tuple(features)
