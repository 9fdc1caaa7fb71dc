"""Words that reordering must not part, because their meaning depends on staying together."""

from collections.abc import Sequence

from translation.masked.grammar import NOMINAL, word_kinds


def joined_positions(tokens: Sequence[str]) -> set[int]:
    """The positions that stay right after the one before."""
    kinds = word_kinds(tokens)
    joined = set()
    for position in range(1, len(tokens)):
        before, token = tokens[position - 1], tokens[position]
        side_of_it = kinds[position - 1] == "side" and kinds[position] in NOMINAL
        its_dose = before == "@DRUG" and token == "@NUMBER_dose"
        its_value = before == "@TEST" and token in ("@NUMBER_measure", "@NUMBER_plain")
        if side_of_it or its_dose or its_value:
            joined.add(position)
    return joined
