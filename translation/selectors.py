"""The drafter as the database now defines it: live terms, patterns, memory and model."""

from core.caching import Latest
from core.standing import Standing
from patterns.book import PatternBook
from patterns.selectors import book_version, current_patterns
from terminology.selectors import current_tagger
from translation.engines.base import Pair
from translation.engines.phrase_based import PhraseEngine, table_entry
from translation.masked.model import SourceModel
from translation.models import ModelVersion
from translation.phrase.decoder import Decoder
from translation.phrase.tables import Entry
from translation.pipeline import Drafter
from translation.versions import live_version, model_folder

_loaded: Latest[tuple[Decoder, SourceModel]] = Latest()
_decoder: Latest[Decoder] = Latest()


def current_drafter(engine: str | None = None) -> Drafter:
    """With the engine named, or else the admin's choice."""
    # Both build on this module.
    from translation.engines.registry import get_engine
    from translation.learning.selectors import current_memory

    return Drafter(
        current_tagger(), get_engine(engine), current_patterns(), current_memory(), builtin_engine
    )


def builtin_engine(version: ModelVersion | None = None) -> PhraseEngine:
    """On the live model, unless another version is given."""
    version = version or live_version()
    decoder, source_model = _loaded.get(version.archive_id, lambda: _load(version))

    def configured() -> Decoder:
        weights = {name: tuple(values) for name, values in version.weights.items()}
        return decoder.with_weights(weights).with_patterns(lexical_entries(current_patterns()))

    return PhraseEngine(
        _decoder.get((version.pk, book_version()), configured),
        source_model,
        current_tagger().lexicon,
        version.name,
    )


def _load(version: ModelVersion) -> tuple[Decoder, SourceModel]:
    folder = model_folder(version)
    return Decoder.load(folder / "moses.ini"), SourceModel.load(folder)


def lexical_entries(book: PatternBook) -> list[Entry]:
    """The second phrase table: the approved lexical patterns."""
    entries = (
        table_entry(Pair(pattern.english, pattern.chinese))
        for pattern in book
        if pattern.standing == Standing.APPROVED and not pattern.is_class
    )
    return [entry for entry in entries if entry.source and entry.target]
