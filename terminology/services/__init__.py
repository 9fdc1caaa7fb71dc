"""Every change to terms. `user` is None for a command or a job."""

from terminology.services.counts import ignore_unknown_word, start_count
from terminology.services.imports import (
    confirm_import,
    discard_import,
    import_terms,
    load_starter_terms,
    map_semantic_types,
    undo_import,
    upload_terms,
)
from terminology.services.terms import (
    approve_term,
    close_report,
    keep_all_meanings,
    propose_term,
    reject_term,
    report_wrong_class,
    save_term,
)

__all__ = [
    "approve_term",
    "close_report",
    "confirm_import",
    "discard_import",
    "ignore_unknown_word",
    "import_terms",
    "keep_all_meanings",
    "load_starter_terms",
    "map_semantic_types",
    "propose_term",
    "reject_term",
    "report_wrong_class",
    "save_term",
    "start_count",
    "undo_import",
    "upload_terms",
]
