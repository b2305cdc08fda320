"""Marks values that checkpoints share instead of copying."""

from typing import Any, Self


class Shared:
    """Base for what never changes once built (a model, a turn), so that `copy.deepcopy` can skip it."""

    __slots__ = ()

    def __deepcopy__(self, memo: dict[int, Any] | None = None) -> Self:
        return self
