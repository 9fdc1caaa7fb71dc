"""Constituents derived from spaCy's dependency parse."""

import json
from collections.abc import Iterator, Sequence
from functools import cached_property
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from patterns.mining.algorithms.constituents import Span, dependency_spans
from patterns.mining.parsers.base import Parser, Words

MODEL_PACKAGE = "en_core_web_sm"
_UNUSED_COMPONENTS = ["tagger", "attribute_ruler", "lemmatizer", "ner", "senter"]
_NO_SPACE_BEFORE = frozenset([*",.;:?!)]%-/", "'s"])
_NO_SPACE_AFTER = frozenset("([-/")


def _spaces(words: Words) -> list[bool]:
    """Whether a space follows each word in print. The model tells a hyphen from a dash by it."""
    return [
        word not in _NO_SPACE_AFTER and following not in _NO_SPACE_BEFORE
        for word, following in zip(words, [*words[1:], "."], strict=True)
    ]


def find_model(folder: Path) -> Path | None:
    """The pipeline in this folder, or in the versioned folder that a model package nests."""
    configs = [*folder.glob("config.cfg"), *sorted(folder.glob("*/config.cfg"), reverse=True)]
    return next((path.parent for path in configs if path.with_name("meta.json").is_file()), None)


class SpacyParser(Parser):
    name = "spacy"

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def model_path(self) -> Path | None:
        if path := find_model(self.folder):
            return path
        package = find_spec(MODEL_PACKAGE)
        return find_model(Path(package.origin).parent) if package and package.origin else None

    def model_version(self) -> str | None:
        if (path := self.model_path()) is None:
            return None
        meta = json.loads((path / "meta.json").read_bytes())
        return f"{meta['lang']}_{meta['name']} {meta['version']}"

    @cached_property
    def pipeline(self) -> Any:
        import spacy
        from thinc.api import NumpyOps
        from threadpoolctl import threadpool_limits

        pipeline = spacy.load(self.model_path(), exclude=_UNUSED_COMPONENTS)
        # NumPy's matrix product is much faster than the one that spaCy bundles. It gets one
        # thread, because the other cores belong to other workers and to drafting.
        threadpool_limits(1, user_api="blas")
        operations = NumpyOps(use_blis=False)
        for _, component in pipeline.pipeline:
            for layer in component.model.walk():
                layer.ops = operations
        return pipeline

    def spans(self, sentences: Sequence[Words]) -> Iterator[Iterator[Span]]:
        from spacy.tokens import Doc

        strings = self.pipeline.vocab.strings
        docs = (Doc(self.pipeline.vocab, list(words), _spaces(words)) for words in sentences)
        for doc in self.pipeline.pipe(docs):
            offsets, labels = doc.to_array(["HEAD", "DEP"]).T
            heads = [word + offset for word, offset in enumerate(offsets.view("int64").tolist())]
            yield dependency_spans(heads, [strings[label] for label in labels.tolist()])
