"""Dictionary words and lexical patterns as entries of a phrase table."""

from language.syntax.words import plain_tokens
from language.tokens import fold, token_texts
from translation.pieces import Pair
from translation.smt.masked.words import chinese_tokens
from translation.smt.phrase.tables import Entry


def table_entry(pair: Pair) -> Entry:
    """A lexical pattern or dictionary word, in the phrase table's tokens."""
    keys = token_texts(fold(pair.en).lower())
    return Entry(tuple(plain_tokens(keys)), tuple(chinese_tokens(pair.zh)))
