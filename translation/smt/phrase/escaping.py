"""Moses's escaping, which its tables, its input and its output all use."""

import re
from collections.abc import Iterable

Tokens = tuple[str, ...]

_ENTITIES = {
    "&": "&amp;",
    "<": "&lt;",
    ">": "&gt;",
    "|": "&#124;",
    "[": "&#91;",
    "]": "&#93;",
    "'": "&apos;",
    '"': "&quot;",
}
_CHARACTERS = {entity: character for character, entity in _ENTITIES.items()}
# Beyond Moses's list: a backslash can end an attribute, and white space or a control character
# would split a token or a line.
_SPECIAL = re.compile(r"""[&<>|\[\]'"\\\x00-\x20\x7f]""")
_ENTITY = re.compile(r"&(?:amp|lt|gt|apos|quot|#(\d{1,3}));")


def escape(token: str) -> str:
    return _SPECIAL.sub(lambda found: _ENTITIES.get(found[0]) or f"&#{ord(found[0])};", token)


def unescape(token: str) -> str:
    if "&" not in token:
        return token
    return _ENTITY.sub(lambda found: _CHARACTERS.get(found[0]) or chr(int(found[1])), token)


def escape_all(tokens: Iterable[str]) -> Tokens:
    return tuple(map(escape, tokens))


def unescape_all(tokens: Iterable[str]) -> Tokens:
    return tuple(map(unescape, tokens))
