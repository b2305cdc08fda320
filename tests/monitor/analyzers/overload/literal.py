"""The paper read literally, with networkx doing all the work. It shares no code with the product, and is slow."""

from collections import Counter
from itertools import pairwise
from statistics import fmean

import networkx as nx

WINDOW = 20


def language_graph(units):
    """`units` are (speaker, words). Each hyperedge becomes a node, joined to its speaker, unit and word."""
    graph = nx.Graph()
    for number, (speaker, words) in enumerate(units):
        for word in words:
            for member in (("speaker", speaker), ("unit", number), ("word", word)):
                graph.add_edge(("hyperedge", number, word), member)
    return graph


def turn_graph(window, speakers):
    graph = nx.DiGraph()
    graph.add_nodes_from(speakers)
    for (before, after), count in Counter(pairwise(speaker for speaker, _ in window)).items():
        if before != after:
            graph.add_edge(before, after, cost=1 / count)
    return graph


def literal_features(units, centrality=True):
    """Also gives `modularity`, that of the last window's communities."""
    speakers = sorted({speaker for speaker, _ in units})
    by_speaker = {measure: [] for measure in ("lingcent", "close", "deg", "bet", "freq")}
    series = {measure: [] for measure in ("num_comms", "num_win_comms", "num_speak_comms")}
    densities = []
    for first in range(0, len(units), WINDOW):
        so_far, window = units[: first + WINDOW], units[first : first + WINDOW]
        graph = language_graph(so_far)
        betweenness = nx.betweenness_centrality(graph) if centrality else Counter()
        spoken = Counter(speaker for speaker, _ in so_far)
        by_speaker["lingcent"].append({s: betweenness["speaker", s] / (n / len(so_far)) for s, n in spoken.items()})

        communities = nx.community.greedy_modularity_communities(graph)
        community = {node: number for number, members in enumerate(communities) for node in members}
        series["num_comms"].append(len(communities))
        series["num_win_comms"].append(len({community["unit", number] for number in range(first, len(so_far))}))
        series["num_speak_comms"].append(len({community["speaker", speaker] for speaker in spoken}))
        densities.append(nx.density(graph))

        turns = turn_graph(window, speakers)
        by_speaker["close"].append(nx.closeness_centrality(turns, distance="cost"))
        by_speaker["deg"].append(nx.degree_centrality(turns))
        by_speaker["bet"].append(nx.betweenness_centrality(turns, weight="cost"))
        by_speaker["freq"].append(Counter(speaker for speaker, _ in window))

    series["density_change"] = [previous - current for previous, current in pairwise(densities)]
    for measure, windows in by_speaker.items():
        series[measure] = [fmean(window.get(speaker, 0) for window in windows) for speaker in speakers]
    features = {"modularity": nx.community.modularity(graph, communities)}
    for measure, values in series.items():
        for name, statistic in (("min", min), ("max", max), ("mean", fmean)):
            features[f"{name}_{measure}"] = statistic(values) if values else None
    return features
