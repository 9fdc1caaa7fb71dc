"""Fitting the network to the examples."""

import random
import time
from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np
import torch

from benchmarks.syntax_model.lessons import CANDIDATES, Example, candidates_of
from benchmarks.syntax_model.student import Batch, Student
from language.syntax.network import NETWORK_FILE
from translation.smt.masked.word_order import ORDER_FILE

_BATCH_WORDS = 500
_RATE = 6e-3


class Numbering:
    def __init__(self, examples: Sequence[Example]) -> None:
        seen = Counter(trait for each in examples for word in each.traits for trait in word)
        self.traits = _numbered(["", *sorted(trait for trait, count in seen.items() if count > 2)])
        self.tags = _numbered(sorted({tag for each in examples for tag in each.parse.tags}))
        self.roles = _numbered(sorted({role for each in examples for role in each.parse.roles}))
        self.candidates = candidates_of(examples)
        pairs = [(token, each) for token, found in self.candidates.items() for each in found]
        self.characters = _numbered(["\0", *sorted({character for _, character in pairs})])
        self.pairs = {pair: number for number, pair in enumerate(pairs, 1)}

    def student(self) -> Student:
        sizes = map(len, (self.traits, self.tags, self.roles, self.characters))
        traits, tags, roles, characters = sizes
        return Student(traits, tags, roles, characters, len(self.pairs) + 1)

    def arrays(self, example: Example) -> list[np.ndarray]:
        """The fields of a `Batch`, for one sentence."""
        length, parse = len(example.tokens), example.parse
        candidates = np.zeros((length, CANDIDATES, 2), np.int64)
        present = np.zeros((length, CANDIDATES), np.float32)
        for at, token in enumerate(example.tokens):
            if found := self.candidates.get(token):
                rows = [(self.characters[each], self.pairs[token, each]) for each in found]
                candidates[at, : len(found)] = rows
                present[at, : len(found)] = [each in example.chinese[at] for each in found]
        return [
            np.array([[self.traits.get(trait, 0) for trait in word] for word in example.traits]),
            np.array([self.tags.get(tag, 0) for tag in parse.tags]),
            np.array([self.roles.get(role, 0) for role in parse.roles]),
            np.array(parse.heads),
            np.array(example.swaps, np.int64).reshape(-1, 4),
            candidates,
            present,
        ]


def _numbered(names: Sequence[str]) -> dict[str, int]:
    return {name: number for number, name in enumerate(names)}


def _batch(sentences: list[list[np.ndarray]]) -> Batch:
    fields = list(zip(*sentences, strict=True))
    at = Batch._fields.index("swaps")
    swaps = np.concatenate([np.insert(rows, 0, n, axis=1) for n, rows in enumerate(fields.pop(at))])
    stacked = [np.stack(field) for field in fields]
    return Batch(*map(torch.from_numpy, [*stacked[:at], swaps, *stacked[at:]]))


def _batches(sentences: list[list[np.ndarray]], draw: random.Random) -> list[Batch]:
    by_length = defaultdict(list)
    for sentence in draw.sample(sentences, len(sentences)):
        by_length[len(sentence[0])].append(sentence)
    batches = [
        _batch(chosen)
        for length, alike in by_length.items()
        for start in range(0, len(alike), _BATCH_WORDS // length)
        if (chosen := alike[start : start + _BATCH_WORDS // length])
    ]
    draw.shuffle(batches)
    return batches


def fit(
    numbering: Numbering, examples: Sequence[Example], held_out: Sequence[Example], epochs: int
) -> Student:
    torch.manual_seed(0)
    torch.set_flush_denormal(True)
    draw, student = random.Random(0), numbering.student()
    sentences = list(map(numbering.arrays, examples))
    checks = _batches(list(map(numbering.arrays, held_out)), draw)
    optimiser = torch.optim.AdamW(student.parameters(), _RATE, (0.9, 0.98), 1e-8, 0.05, fused=True)
    for epoch in range(epochs):
        student.train()
        batches = _batches(sentences, draw)
        for number, batch in enumerate(batches):
            done = (epoch + number / len(batches)) / epochs
            optimiser.param_groups[0]["lr"] = _RATE * min(done * 40 + 0.05, 1.6 * (1 - done), 1)
            optimiser.zero_grad()
            (torch.stack(list(student.losses(batch).values())).sum() / _BATCH_WORDS).backward()
            optimiser.step()
        student.eval()
        with torch.no_grad():
            found = [student.losses(batch) for batch in checks]
        words = sum(len(each.tokens) for each in held_out)
        report = {name: round(sum(float(f[name]) for f in found) / words, 3) for name in found[0]}
        print(f"epoch {epoch + 1}, {time.process_time():.0f} s, loss a word: {report}", flush=True)
    return student


def save(numbering: Numbering, student: Student) -> None:
    names = {name: np.array([*getattr(numbering, name)]) for name in ("traits", "tags", "roles")}
    np.savez_compressed(NETWORK_FILE, allow_pickle=False, **names, **student.reading_arrays())
    np.savez_compressed(ORDER_FILE, allow_pickle=False, **student.order_arrays())
