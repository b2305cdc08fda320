"""The paper's turn-taking graph: who speaks after whom."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from monitor.analyzers.overload.units import Unit


class TurnCentralities(NamedTuple):
    """By speaker. Not yet divided by the size of the group, which grows as people join in."""

    closeness: dict[str, float]
    degree: dict[str, float]
    betweenness: dict[str, float]


def turn_graph(units: Sequence[Unit]) -> Any:
    """A networkx digraph. The more often one speaker follows another, the less the edge between them costs."""
    import networkx as nx

    speakers = [unit.speaker for unit in units]
    graph = nx.DiGraph()
    graph.add_nodes_from((name, {"units": count}) for name, count in Counter(speakers).items())
    for (before, after), count in Counter(pairwise(speakers)).items():
        if before != after:
            graph.add_edge(before, after, count=count, cost=1 / count)
    return graph


def turn_centralities(units: Sequence[Unit]) -> TurnCentralities:
    import networkx as nx

    graph = turn_graph(units)
    closeness = nx.closeness_centrality(graph, distance="cost")
    betweenness = nx.betweenness_centrality(graph, weight="cost", normalized=False)
    unscaled = {name: score * (len(graph) - 1) for name, score in closeness.items()}
    return TurnCentralities(unscaled, dict(graph.degree), betweenness)
