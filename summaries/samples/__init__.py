"""Whole fictional summaries in many layouts, written by a language model. No clinician saw them."""

from pathlib import Path


def sample_summaries() -> dict[str, str]:
    """The text of each, by its subject."""
    paths = sorted(Path(__file__).parent.glob("*.txt"))
    return {path.stem: path.read_text(encoding="utf-8") for path in paths}
