"""Finding the cues of hundreds of thousands of phrases, nearly all of which have none."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache

from language.cues import may_open_cue
from language.text import Language, plain
from translation.smt.masked.marks import unmarked


def written(tokens: Sequence[str], language: Language) -> str:
    return " ".join(map(unmarked, tokens)) if language is Language.ENGLISH else "".join(tokens)


class CueScreen:
    """A phrase has a cue only if one of its tokens has, alone or with the next."""

    def __init__(
        self, topics: Iterable[str], language: Language, find: Callable[[str], object]
    ) -> None:
        self._topics, self._language, self._find = frozenset(topics), language, find
        self._starts_cue = cache(self._look)

    def may_have(self, tokens: Sequence[str]) -> bool:
        return any(map(self._starts_cue, tokens, (*tokens[1:], "")))

    def _look(self, token: str, following: str) -> bool:
        language = self._language
        if following and self._starts_cue(token, ""):
            return True
        text = written([token, following] if following else [token], language)
        if language is Language.CHINESE:
            may_open = may_open_cue(plain(text)[:2].lower(), language, self._topics)
        else:
            word = unmarked(token)
            may_open = not word.isalpha() or may_open_cue(word, language, self._topics)
        return may_open and token[0] != "@" and bool(self._find(text))
