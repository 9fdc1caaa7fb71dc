"""Constituents read off Stanza's phrase-structure trees."""

import runpy
from collections.abc import Iterator, Sequence
from functools import cached_property
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from patterns.mining.algorithms.constituents import Span, tree_spans
from patterns.mining.parsers.base import Parser, Words

PROCESSORS = "tokenize,pos,constituency"


class StanzaParser(Parser):
    name = "stanza"

    def __init__(self, folder: Path | None = None) -> None:
        """`folder` holds Stanza's resources; without it, Stanza's usual folder does."""
        self._folder = folder

    @cached_property
    def _release(self) -> dict[str, Any] | None:
        # Importing Stanza loads PyTorch, which a page that only lists parsers cannot afford.
        package = find_spec("stanza")
        if package is None or package.origin is None:
            return None
        return runpy.run_path(str(Path(package.origin).with_name("_version.py")))

    @property
    def folder(self) -> Path | None:
        """None if Stanza is not installed."""
        if self._release is None:
            return None
        from platformdirs import user_cache_path

        version = self._release["__resources_version__"]
        return self._folder or user_cache_path("stanza", "StanfordNLP", version) / "resources"

    def model_version(self) -> str | None:
        folder = self.folder
        if not (self._release and folder and (folder / "resources.json").is_file()):
            return None
        models = sorted(path.stem for path in folder.glob("en/constituency/*.pt"))
        if not models or not any(folder.glob("en/pos/*.pt")):
            return None
        return f"{self._release['__version__']} {'+'.join(models)}"

    @cached_property
    def pipeline(self) -> Any:
        import stanza

        return stanza.Pipeline(
            "en",
            dir=str(self.folder),
            processors=PROCESSORS,
            tokenize_pretokenized=True,
            download_method=None,  # By default each new pipeline calls home.
            logging_level="ERROR",
        )

    def spans(self, sentences: Sequence[Words]) -> Iterator[list[Span]]:
        document = self.pipeline([list(words) for words in sentences])
        return (tree_spans(sentence.constituency) for sentence in document.sentences)
