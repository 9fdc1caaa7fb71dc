"""Run-on sentences made of two short ones, whose right parse is therefore known.

Dictation is full of them, and spaCy takes "had fever and pneumonia was excluded" for a list.
"""

import random
from collections.abc import Sequence

from benchmarks.syntax_model.lessons import Example
from language.syntax.network import word_traits
from language.syntax.words import Word

_SHARE = 0.12
_LONGEST = 11
_JOINTS = (["and"], ["and"], ["and"], [","], [",", "and"])


def run_on(examples: Sequence[Example]) -> list[Example]:
    draw = random.Random(0)
    short = [each for each in examples if _is_short_statement(each)]
    count = int(_SHARE * len(examples))
    return [_joined(*draw.sample(short, 2), draw.choice(_JOINTS)) for _ in range(count)]


def _is_short_statement(example: Example) -> bool:
    parse = example.parse
    if len(parse.tags) > _LONGEST or parse.tags[-1] != "." or "ROOT" not in parse.roles:
        return False
    is_simple = "," not in parse.tags and len(parse.heads) - 1 not in parse.heads
    return is_simple and any(role.startswith("nsubj") for role in parse.roles)


def _joined(first: Example, second: Example, joint: list[str]) -> Example:
    kept, root = len(first.tokens) - 1, first.parse.roles.index("ROOT")
    shift, words = kept + len(joint), [Word(token, 1, 1 + len(token)) for token in joint]
    *opening, shape = second.traits[0]
    shape = shape.replace("True", "False").replace("title", "lower")
    parse = first.parse._replace(
        tags=[
            *first.parse.tags[:kept],
            *("CC" if each == "and" else "," for each in joint),
            *second.parse.tags,
        ],
        roles=[
            *first.parse.roles[:kept],
            *("cc_verb" if each == "and" else "punct_verb" for each in joint),
            *("conj_verb" if role == "ROOT" else role for role in second.parse.roles),
        ],
        heads=[
            *first.parse.heads[:kept],
            *[root] * len(joint),
            *(root if at == head else head + shift for at, head in enumerate(second.parse.heads)),
        ],
    )
    between = [[*word_traits([Word("x", 0, 1), word], f"x{word.token}")][1] for word in words]
    return Example(
        [*first.tokens[:kept], *[""] * len(joint), *second.tokens],
        [*first.traits[:kept], *between, (*opening, shape), *second.traits[1:]],
        parse,
        first.swaps + [(a + shift, b + shift, c + shift, swap) for a, b, c, swap in second.swaps],
        [*first.chinese[:kept], *(set() for _ in joint), *second.chinese],
    )
