"""A whole meeting's graphs as GraphML, for Gephi, Cytoscape or networkx."""

import re
from collections.abc import Sequence
from io import BytesIO
from typing import Any, Literal

from monitor.analyzer import Turn
from monitor.analyzers.overload.features import check_cumulative_size
from monitor.analyzers.overload.language_graph import LanguageGraph
from monitor.analyzers.overload.turn_graph import turn_graph
from monitor.analyzers.overload.units import Unit, transcript_units

GraphName = Literal["turns", "language"]

_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def meeting_graphml(turns: Sequence[Turn], name: GraphName, split: bool | None = None) -> bytes:
    """`turns` and `split` are as for `meeting_features`."""
    import networkx as nx

    units = transcript_units(turns, split)
    if name == "turns":
        graph = nx.convert_node_labels_to_integers(turn_graph(units), label_attribute="label")
    else:
        graph = _labelled_language_graph(units)
    for _, attributes in graph.nodes(data=True):
        attributes["label"] = _NOT_IN_XML.sub("", attributes["label"])
    file = BytesIO()
    nx.write_graphml(graph, file, prettyprint=False)
    return file.getvalue()


def _labelled_language_graph(units: Sequence[Unit]) -> Any:
    import networkx as nx

    check_cumulative_size(units)
    language = LanguageGraph(units)
    labels = {
        "speaker": language.speakers,
        "unit": [" ".join(unit.words) for unit in units],
        "word": language.words,
        "use": [""] * len(language.uses),
    }
    graph = nx.Graph()
    for kind, names in labels.items():
        for label in names:
            graph.add_node(len(graph), kind=kind, label=label, community=language.communities[len(graph)])
    graph.add_edges_from(language.edges)
    return graph
