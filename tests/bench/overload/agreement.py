"""How closely the features follow the literal networkx reading on real meetings."""

from pathlib import Path
from unittest.mock import patch

import networkx as nx

from monitor.analyzers.overload import betweenness, meeting_features
from monitor.analyzers.overload.language_graph import LanguageGraph
from monitor.analyzers.overload.units import transcript_units
from tests.bench.common import report
from tests.bench.overload.corpus import corpus_files, read_meeting, turns_of
from tests.monitor.analyzers.overload.literal import literal_features

UNITS = 300
PERCENT_ALLOWED = {"mean_num_comms": 10, "mean_num_win_comms": 10, "mean_num_speak_comms": 10}
PERCENT_ALLOWED |= dict.fromkeys(("close", "deg", "bet", "freq", "density_change"), 1e-6)


def literal_units(turns):
    return [(turn.speaker, turn.text.words) for turn in turns]


def report_errors(pairs, allowed):
    for ending, limit in allowed.items():
        errors = [
            abs(ours[name] / literal[name] - 1) if literal[name] else abs(ours[name])
            for ours, literal in pairs
            for name in ours
            if name.endswith(ending)
        ]
        report(f"Worst difference in {ending}, {len(pairs)} meetings", 100 * max(errors), "%", at_most=limit)


def main(data: Path) -> None:
    paths = corpus_files(data, "ami")[9::40] + corpus_files(data, "icsi")[9::25] + corpus_files(data, "gap")[4:5]
    pairs, gaps = [], []
    for path in paths:
        turns = turns_of(read_meeting(path)[:UNITS])
        pairs.append((meeting_features(turns), literal_features(literal_units(turns), centrality=False)))
        graph = LanguageGraph(transcript_units(turns))
        communities = nx.utils.groups(dict(enumerate(graph.communities))).values()
        gaps.append(abs(nx.community.modularity(nx.Graph(graph.edges), communities) - pairs[-1][1]["modularity"]))
    report_errors(pairs, PERCENT_ALLOWED)
    report("Worst difference in modularity", max(gaps), at_most=0.01)

    # networkx would take days here, so the sampled windows are held to our own exact count.
    turns = turns_of(read_meeting(data / "meetings" / "icsi" / "Btr002.jsonl.gz")[:1600])
    sampled = meeting_features(turns)
    with patch.object(betweenness, "EXACT_UP_TO_NODES", 10**9):
        print("1,600 units, sampled against exact:")
        report_errors([(sampled, meeting_features(turns))], {"lingcent": 1})
