"""The built-in engine as the database now defines it: the live model and lexical patterns."""

from core.caching import Latest
from language.standing import Standing
from patterns.book import PatternBook
from patterns.selectors import book_version, current_patterns
from terminology.selectors import current_tagger
from translation.catalogue.models import ModelVersion
from translation.catalogue.versions import live_version, model_folder
from translation.engines.builtin.engine import PhraseEngine
from translation.pieces import Pair
from translation.smt.entries import table_entry
from translation.smt.masked.model import SourceModel
from translation.smt.phrase.decoder import Decoder
from translation.smt.phrase.tables import Entry

TRUST = "trust"  # The key of a version's details that holds its refitted confidence.

_loaded: Latest[tuple[Decoder, SourceModel]] = Latest()
_decoder: Latest[Decoder] = Latest()


def builtin_engine(version: ModelVersion | None = None) -> PhraseEngine:
    """On the live model, unless another version is given."""
    version = version or live_version()
    decoder, source_model = _loaded.get(version.archive_id, lambda: _load(version))

    def configured() -> Decoder:
        weights = {name: tuple(values) for name, values in version.weights.items()}
        if any(len(each) != len(decoder.weights.get(name, ())) for name, each in weights.items()):
            weights = {}  # They were tuned for a model of an earlier format.
        return decoder.with_weights(weights).with_patterns(lexical_entries(current_patterns()))

    return PhraseEngine(
        _decoder.get((version.pk, book_version()), configured),
        source_model,
        current_tagger().lexicon,
        version.name,
        version.details.get(TRUST),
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
