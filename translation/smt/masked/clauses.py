from language.syntax.clauses import parse

__all__ = ["parse"]
