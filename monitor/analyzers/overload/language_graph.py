"""The paper's language graph: a node for each speaker, unit and word, and one for each use that joins the three."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from monitor.analyzers.overload.betweenness import TooDeep, speaker_betweenness
from monitor.analyzers.overload.communities import greedy_communities
from monitor.analyzers.overload.units import Unit


class LanguageGraph:
    """Nodes are numbered: speakers, then units, then words, then uses. Every unit has a word."""

    def __init__(self, units: Sequence[Unit]) -> None:
        self.units = units
        self.speakers = {name: node for node, name in enumerate(dict.fromkeys(unit.speaker for unit in units))}
        self.unit_nodes = range(len(self.speakers), len(self.speakers) + len(units))
        vocabulary = dict.fromkeys(word for unit in units for word in unit.words)
        self.words = {word: node for node, word in enumerate(vocabulary, self.unit_nodes.stop)}
        self.uses = [
            (self.speakers[unit.speaker], node, self.words[word])
            for node, unit in zip(self.unit_nodes, units, strict=True)
            for word in dict.fromkeys(unit.words)
        ]
        self.size = self.unit_nodes.stop + len(self.words) + len(self.uses)

    @property
    def edges(self) -> list[tuple[int, int]]:
        first_use = self.size - len(self.uses)
        return [(member, node) for node, use in enumerate(self.uses, first_use) for member in use]

    @property
    def density(self) -> float:
        return 2 * 3 * len(self.uses) / (self.size * (self.size - 1))

    @cached_property
    def communities(self) -> list[int]:
        """The community of each node."""
        return greedy_communities(self.size, self.edges)

    def linguistic_centrality(self) -> dict[str, float]:
        """Each speaker's betweenness, divided by their share of the units."""
        betweenness: Any
        try:
            betweenness = speaker_betweenness(np.array(self.uses), len(self.speakers))
        except TooDeep:
            import networkx as nx

            betweenness = nx.betweenness_centrality(nx.Graph(self.edges))
        spoken = Counter(unit.speaker for unit in self.units)
        return {name: float(betweenness[node]) * len(self.units) / spoken[name] for name, node in self.speakers.items()}
