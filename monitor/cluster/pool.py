"""The pool of actors behind `monitor.pooling.pooled`: one for each GPU or, without GPUs, for every two CPUs."""

import hashlib
import random
import threading
from collections import Counter
from collections.abc import Callable, Hashable
from functools import cache, partial
from typing import Any

import ray

from monitor.cluster.actors import cluster_size, lasting_actor, own_errors

CPUS_AN_ACTOR = 2
RESERVED_CPUS = 0.01  # the shards' reservations leave room for their own failover, and none for more
CALLS_AT_ONCE = 4


class Member:
    def __init__(self, factory: Callable[..., Any], arguments: tuple[Hashable, ...]) -> None:
        self._make = cache(partial(factory, *arguments))  # at the first call, so that its error reaches a caller
        self._making = threading.Lock()

    def call(self, method: str, arguments: tuple[Any, ...], named: dict[str, Any]) -> Any:
        with self._making:
            made = self._make()
        return getattr(made, method)(*arguments, **named)


class Pool:
    def __init__(self, factory: Callable[..., Any], arguments: tuple[Hashable, ...], uses_gpu: bool) -> None:
        gpus = cluster_size("GPU") if uses_gpu else 0
        digest = hashlib.sha256(repr(arguments).encode()).hexdigest()[:8]
        options = {
            "num_cpus": RESERVED_CPUS,
            "num_gpus": min(gpus, 1),
            "max_concurrency": CALLS_AT_ONCE,
            "max_task_retries": -1,  # members keep nothing, so a call can be made again after a restart
            "scheduling_strategy": "SPREAD",
        }
        self._members = [
            lasting_actor(Member, f"pool-{factory.__name__}-{digest}-{number}", factory, arguments, **options)
            for number in range(gpus or max(1, cluster_size("CPU") // CPUS_AN_ACTOR))
        ]
        self._calls = Counter[int]()
        self._counting = threading.Lock()

    def __getattr__(self, method: str) -> Callable[..., Any]:
        return partial(self._call, method)

    def _call(self, method: str, *arguments: Any, **named: Any) -> Any:
        with self._counting:
            number = min(range(len(self._members)), key=lambda number: (self._calls[number], random.random()))
            self._calls[number] += 1
        try:
            with own_errors():
                return ray.get(self._members[number].call.remote(method, arguments, named))
        finally:
            with self._counting:
                self._calls[number] -= 1
