"""The durable log. Calls block, and may come from any thread."""

from monitor.store.store import Store

__all__ = ["Store"]
