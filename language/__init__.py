"""What a sentence says, in English and in Chinese. Nothing here imports Django."""

from pathlib import Path

DATA = Path(__file__).parent / "data"
