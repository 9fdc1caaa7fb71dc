"""What a pattern's first and last words say about whether it can be a phrase."""

from functools import lru_cache

from patterns.mining.algorithms.corpus import Pattern


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_CONJUNCTIONS = _words("and or but nor")
# Words that call for something after them. Those that also end phrasal verbs are left out.
_NEVER_LAST = _CONJUNCTIONS | _words(
    """a an the its their our my your every of to with without for from at by as into onto upon
    during despite via per than among between including until within against toward towards
    because although whereas while whether if unless which whose whom who"""
)
_NEVER_FIRST = _CONJUNCTIONS | _words("'s ’s n't")
_SELDOM_LAST = _words(
    """in on under over after before since about through around due that this these those no not
    any some each both either neither such very also then when where there is are was were be
    been being am has have had having do does did will would can could may might shall should
    must we it they i left right bilateral mild moderate severe acute chronic s/p r/o"""
)
_SELDOM_FIRST = _words("of than which who whom whose that")
_BRACKETS = (("(", ")"), ("[", "]"), ("{", "}"))


@lru_cache(maxsize=65536)
def is_punctuation(token: str) -> bool:
    return token not in ("%", "+") and not any(map(str.isalnum, token))


def may_be_phrase(pattern: Pattern) -> bool:
    """False where only a wrong parse could call the pattern a constituent, so none is needed."""
    first, last = pattern[0], pattern[-1]
    return (
        first not in _NEVER_FIRST
        and last not in _NEVER_LAST
        and not is_punctuation(first)
        and not is_punctuation(last)
        and all(pattern.count(opening) == pattern.count(closing) for opening, closing in _BRACKETS)
    )


def looks_like_phrase(pattern: Pattern) -> bool:
    """The stricter guess that stands in for a parser when there is none."""
    return (
        may_be_phrase(pattern)
        and pattern[0] not in _SELDOM_FIRST
        and pattern[-1] not in _SELDOM_LAST
        and not any(
            token in (",", ";", ":") and pattern[index - 1] != pattern[index + 1]
            for index, token in enumerate(pattern[:-1])  # A comma may only join a list of slots.
        )
    )
