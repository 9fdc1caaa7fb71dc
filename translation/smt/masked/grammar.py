from language.syntax.kinds import NOMINAL, VERBAL, word_kinds

__all__ = ["NOMINAL", "VERBAL", "word_kinds"]
