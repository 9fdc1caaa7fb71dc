"""Mining and its parsers."""

import sys
from pathlib import Path

from django.core.exceptions import ImproperlyConfigured

from medsum_site.settings import env

MEDSUM_MINING_MIN_COUNT = env.number("MEDSUM_MINING_MIN_COUNT", 5)

MEDSUM_PARSER = env.text("MEDSUM_PARSER", "auto").lower()
if MEDSUM_PARSER not in ("auto", "stanza", "spacy", "none"):
    raise ImproperlyConfigured(
        f"MEDSUM_PARSER must be auto, stanza, spacy or none, not {MEDSUM_PARSER!r}."
    )

# Beside the installed code, so that every MEDSUM_HOME served by it shares one copy.
MEDSUM_SPACY_MODEL = Path(
    env.text("MEDSUM_SPACY_MODEL") or Path(sys.prefix, "share", "medsum", "en_core_web_sm")
).expanduser()
MEDSUM_STANZA_DIR = Path(_dir).expanduser() if (_dir := env.text("STANZA_RESOURCES_DIR")) else None
