"""Telling one patient from another."""

import re
import unicodedata


def patient_key(chart_number: str, patient_name: str, fingerprint: str) -> str:
    """Equal for one patient's summaries. One that names nobody counts as a patient of its own."""
    if chart := _folded(chart_number).lstrip("0"):
        return f"chart:{chart}"[:80]
    if name := _folded(patient_name):
        return f"name:{name}"[:80]
    return f"text:{fingerprint}"


def _folded(text: str) -> str:
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", text)).casefold()
