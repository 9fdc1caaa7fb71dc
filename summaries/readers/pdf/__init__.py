"""PDF files with a text layer."""

from summaries.readers.pdf.document import MAX_PAGES, pdf_text

__all__ = ["MAX_PAGES", "pdf_text"]
