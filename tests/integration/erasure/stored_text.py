"""Every stored text, and what erasure does about it.

A table whose rows must go when their summary does needs no entry, nor does a field of choices.
"""

# Looked through for the patient's traces. `test_fields.py` plants some in each.
SWEPT = {
    "core.AuditEvent": "details",
    "core.Job": "error",
    "engines.Comparison": "name pairs drafts",
    "learning.MemoryEntry": "english chinese draft terms source",
    "learning.Wording": "english before after phrase replaces beside",
    "mining.MinedPattern": "key",
    "patterns.BilingualPattern": "key chinese",
    "patterns.PatternRevision": "key chinese",
    "patterns.Proposal": "key chinese evidence",
    "queues.Decision": "chinese draft",
    "queues.QueueItem": "key draft engine_draft",
    "summaries.CorpusImport": "name skip_reasons left_out",
    "terminology.ClassReport": "english note",
    "terminology.Term": "english chinese note",
    "terminology.UnknownWord": "key written",
}

# Erased in a way of their own, which `test_erasing.py` tries.
ERASED = {
    "core.StoredFile": "name content",  # Models and abandoned uploads.
    "drafts.Submission": "key digest",
    "learning.Correction": "english before after phrase",  # With their memory entry.
    "learning.OwnWord": "text",
    "mining.Chunk": "input output",
    "mining.CoverageSample": "corpus",
    "mining.Run": "scope",
    "sessions.Session": "session_data",
    "terminology.Term": "key",
    "terminology.TermCount": "key",
}

# Codes, digests, figures, staff's own details, and reference data that no summary feeds.
SAFE = {
    "api.Token": "name digest",
    "auth.Group": "name",
    "auth.Permission": "name codename",
    "axes.AccessAttempt": "user_agent username http_accept path_info get_data post_data",
    "axes.AccessFailureLog": "user_agent username http_accept path_info",
    "axes.AccessLog": "user_agent username http_accept path_info session_hash",
    "contenttypes.ContentType": "app_label model",
    "core.AuditEvent": "actor action subject_type subject_id",
    "core.Job": "kind queue key params step result",
    "core.StoredFile": "sha256",
    "core.User": "password username first_name last_name email full_name roles",
    "engines.Comparison": "engines scores",
    "engines.EngineChoice": "engine",
    "engines.OpenModel": "name revision path trial",
    "instructions.Instruction": "key topic english chinese indonesian vietnamese",
    "learning.Correction": "kind slot_class key",
    "learning.MemoryEntry": "author_name text_key key shape",
    "learning.Wording": "kind slot_class key",
    "mining.CachedParse": "constituents",
    "mining.MinedPattern": "sample_ids",
    "mining.SharedWords": "hashes",
    "mining.Run": "error parser parser_signature funnel cluster_figures coverage step_seconds",
    "queues.Decision": "draft_source errors",
    "queues.QueueItem": "draft_source engine_model",
    "sessions.Session": "session_key",
    "sheets.CarerLanguage": "code digest",
    "sheets.Explanation": "english text",
    "sheets.Hospital": "name phone era",
    "terminology.LexiconState": "stamp",
    "terminology.Product": "code names chinese purpose",
    "terminology.SemanticTypeChoice": "tui",
    "terminology.Term": "source code",
    "terminology.TermImport": "name report replaced held encoding",
    "translation.ModelVersion": "weights origin details",
}


def fields_of(table):
    return {(label, name) for label, names in table.items() for name in names.split()}
