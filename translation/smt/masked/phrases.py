from language.syntax.phrases import Node

__all__ = ["Node"]
