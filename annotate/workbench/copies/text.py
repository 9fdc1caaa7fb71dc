from annotate.sheets.writers.text import as_text

__all__ = ["as_text"]
