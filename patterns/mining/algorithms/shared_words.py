"""Which words several patients' summaries hold. Words are kept as hashes."""

import re
from collections.abc import Iterable, Iterator
from hashlib import blake2b

import numpy as np

from language.flags import Span
from language.tokens import HAN, fold
from patterns.mining.algorithms.corpus import Ints

MIN_PATIENTS = 2

_WORD = re.compile(rf"[{HAN}]+|\d+(?:[ ./-]?\d){{3,}}|[^\W\d_{HAN}]{{2,}}")


def _hash(word: str) -> int:
    return int.from_bytes(
        blake2b(word.encode(errors="replace"), digest_size=8).digest(), signed=True
    )


def holders(texts: Iterable[tuple[int, str]]) -> Ints:
    """From patients and their texts, rows of a word and a patient. Two a word at most."""
    seen: dict[str, list[int]] = {}
    for patient, text in texts:
        for word in _WORD.findall(fold(text).lower()):
            patients = seen.setdefault(word, [patient])
            if len(patients) < MIN_PATIENTS and patient not in patients:
                patients.append(patient)
    rows = [(_hash(word), patient) for word, patients in seen.items() for patient in patients]
    return np.array(rows, np.int64).reshape(-1, 2)


def shared(rows: Ints) -> Ints:
    """The sorted words that enough patients have."""
    words, patients = np.unique(np.unique(rows, axis=0)[:, 0], return_counts=True)
    return words[patients >= MIN_PATIENTS]


def unshared_in(text: str, words: Ints) -> Iterator[Span]:
    for match in _WORD.finditer(fold(text)):
        wanted = _hash(match[0].lower())
        at = int(np.searchsorted(words, wanted))
        if at == len(words) or words[at] != wanted:
            yield match.span()
