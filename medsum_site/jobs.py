"""Jobs that are declared outside an app's `jobs.py`, where a worker would not look."""

import summaries.erasure.clearing  # noqa: F401
