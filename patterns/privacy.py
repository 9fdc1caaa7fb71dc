"""Whether a pattern may name somebody, and so must stay in the hospital."""

import re

from summaries.identifiers import find_identifiers

_TITLE_AND_NAME = re.compile(r"\b(?:dr|mr|mrs|prof)\b(?: ?\.)? [a-z]|\bms\. [a-z]")
_ORDINARY_TITLES = re.compile(r"\b(?:doctor|professor|miss|name)\b")


def may_identify(key: str, chinese: str = "") -> bool:
    # A key has lost the capitals and the tight hyphens by which names are known.
    as_name = _ORDINARY_TITLES.sub("", key).replace(" - ", "-").replace(" ,", ",").title()
    return bool(
        _TITLE_AND_NAME.search(key) or find_identifiers(as_name) or find_identifiers(chinese)
    )
