"""What the rules make of a block, and what they are given."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

from summaries.blocks import Kind
from translation.orders.medicine import Medicine
from translation.pieces import Translation

Engine = Callable[[str], Translation]


@dataclass(frozen=True, slots=True)
class Written:
    translation: Translation
    kind: Kind
    medicines: tuple[Medicine, ...] = ()


class Product(Protocol):
    """A row of the hospital's formulary."""

    @property
    def code(self) -> str: ...
    @property
    def names(self) -> tuple[str, ...]: ...
    @property
    def chinese(self) -> str: ...
    @property
    def purpose(self) -> str: ...
    @property
    def is_approved(self) -> bool: ...
