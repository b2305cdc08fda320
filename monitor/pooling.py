"""Heavy objects, such as a speech model, that run in this process or, on a cluster, in a pool of actors."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar, cast

T = TypeVar("T")
Pools = Callable[[Callable[..., Any], tuple[Hashable, ...], bool], Any]

_pools: Pools | None = None


def pooled(factory: Callable[..., T], *arguments: Hashable, uses_gpu: bool = False) -> T:
    """`factory(*arguments)`, or a stand-in whose method calls block while one of the pool's copies runs them.

    So the object must keep nothing from one call to the next, and only its methods can be used.
    """
    return cast(T, _pools(factory, arguments, uses_gpu)) if _pools else factory(*arguments)


def use_pools(pools: Pools | None) -> None:
    global _pools
    _pools = pools
