"""Translatable messages for modules that must not import Django."""

from collections.abc import Callable

_translator: Callable[[str], str] = str


def install(translator: Callable[[str], str]) -> None:
    global _translator
    _translator = translator


def gettext(message: str) -> str:
    """The message in the current user's language; English outside Django."""
    return _translator(message)


def gettext_noop(message: str) -> str:
    """Mark a message that is stored now and translated when it is shown."""
    return message
