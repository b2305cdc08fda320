"""Prometheus metrics. No label holds a meeting's id or anything that was said."""

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector

from monitor.errors import MonitorError
from monitor.rooms.meetings import Tally

PREFIX = "meeting_monitor"
LAG_BUCKETS = (0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 15, 60)


class Metrics:
    def __init__(self) -> None:
        registry = self.registry = CollectorRegistry()
        ProcessCollector(registry=registry)

        def gauge(name: str, meaning: str) -> Gauge:
            return Gauge(name, meaning, namespace=PREFIX, registry=registry)

        def counter(name: str, meaning: str, *labels: str) -> Counter:
            return Counter(name, meaning, labels, namespace=PREFIX, registry=registry)

        self.lag = Histogram(
            "lag_seconds", "From a message's arrival to its update.", (), PREFIX, registry=registry, buckets=LAG_BUCKETS
        )
        self.queue_depth = gauge("queue_depth", "Messages that are waiting or being analysed.")
        self.meetings = gauge("meetings_in_memory", "Meetings that hold analyzer state.")
        self.connections = gauge("connections", "Open websockets and running requests.")
        self.events = counter("events", "Events acknowledged.")
        self._alerts = counter("alerts", "Alerts raised.", "kind")
        self._refusals = counter("refusals", "Requests and messages refused.", "status")
        self.failures = counter("failures", "Errors in analyzers, sources and sinks.", "plugin")

    def count_refusal(self, error: MonitorError) -> None:
        self._refusals.labels(error.status).inc()

    def count_tally(self, tally: Tally) -> None:
        for kind in tally.alert_kinds:
            self._alerts.labels(kind).inc()
        for name in tally.failed_analyzers:
            self.failures.labels(name).inc()
