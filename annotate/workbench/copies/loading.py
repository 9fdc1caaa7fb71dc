from annotate.sheets.loading import patient_copy, preview_html

__all__ = ["patient_copy", "preview_html"]
