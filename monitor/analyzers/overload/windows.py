"""Windows of 20 units, measured on the graph of everything so far or of a bounded horizon."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property

from monitor.analyzers.overload.language_graph import LanguageGraph
from monitor.analyzers.overload.turn_graph import turn_centralities
from monitor.analyzers.overload.units import Unit
from monitor.shared import Shared

WINDOW_UNITS = 20


@dataclass(frozen=True)
class Horizon(Shared):
    graph_windows: int | None
    """How many windows the language graph holds. None for all."""
    summary_windows: int | None
    """How many windows the features sum up. None for all."""


CUMULATIVE = Horizon(graph_windows=None, summary_windows=None)
LIVE = Horizon(graph_windows=3, summary_windows=100)


class Window(Shared):
    """The measures of the last `length` units of `graph`. It keeps the units, and lets the much larger graph go."""

    def __init__(self, graph: LanguageGraph, length: int) -> None:
        self._graph_units = graph.units
        earlier, self.units = graph.units[:-length], graph.units[-length:]
        self.frequency = Counter(unit.speaker for unit in self.units)
        self.turns = turn_centralities(self.units)
        self.communities = len(set(graph.communities))
        self.window_communities = len({graph.communities[node] for node in graph.unit_nodes[-length:]})
        self.speaker_communities = len({graph.communities[node] for node in graph.speakers.values()})
        self.density_change = LanguageGraph(earlier).density - graph.density if earlier else None

    @cached_property
    def linguistic_centrality(self) -> dict[str, float]:
        """Costly, and of use live only to a trained model."""
        return LanguageGraph(self._graph_units).linguistic_centrality()


class Windows:
    """Takes units one at a time, and keeps the windows that the horizon reaches."""

    def __init__(self, horizon: Horizon) -> None:
        self.horizon = horizon
        self.closed: list[Window] = []
        self.open: list[Unit] = []

    def add(self, unit: Unit) -> LanguageGraph | None:
        """Gives the language graph if this unit completes a window."""
        self.open.append(unit)
        return self.close() if len(self.open) == WINDOW_UNITS else None

    def close(self) -> LanguageGraph:
        reach, kept = self.horizon.graph_windows, self.horizon.summary_windows
        earlier = self.closed[1 - reach :] if reach else self.closed
        graph = LanguageGraph([unit for window in earlier for unit in window.units] + self.open)
        self.closed.append(Window(graph, len(self.open)))
        self.open = []
        if kept:
            del self.closed[:-kept]
        return graph
