"""Summaries out of files. The format is told by content first and by name second."""

from summaries.readers.formats import OnFault, read_documents, read_paths, stop

__all__ = ["OnFault", "read_documents", "read_paths", "stop"]
