from language.anchors import TERM_CLASSES

__all__ = ["TERM_CLASSES"]
