from io import BytesIO

import networkx as nx
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from monitor.analyzers.overload import FEATURES, betweenness, meeting_features, meeting_graphml
from monitor.analyzers.overload.language_graph import LanguageGraph
from monitor.analyzers.overload.units import MAX_UNIT_WORDS, Unit, transcript_units
from monitor.errors import TooLarge
from tests.monitor.analyzers.overload.literal import language_graph, literal_features
from tests.monitor.analyzers.overload.talk import briefing, chatter, turns_of

# Few shared words, so that graphs come in pieces, and with long paths.
sparse_talk = st.lists(
    st.tuples(
        st.sampled_from("ABCDEF"),
        st.lists(st.integers(0, 40).map("w{}".format), min_size=1, max_size=3).map(" ".join),
    ),
    min_size=1,
    max_size=45,
)


def as_units(lines):
    return [Unit(speaker, tuple(text.split())) for speaker, text in lines]


def pairs(lines):
    return [(speaker, text.split()) for speaker, text in lines]


def assert_follows_the_paper(lines):
    ours, literal = meeting_features(turns_of(lines)), literal_features(pairs(lines))
    assert tuple(ours) == FEATURES and len(FEATURES) == 27
    for name in FEATURES:
        if "comms" not in name:
            tolerance = 1e-7 if "lingcent" in name else 1e-12
            assert ours[name] == (None if literal[name] is None else pytest.approx(literal[name], abs=tolerance)), name
    return ours, literal


def modularity(lines):
    graph = LanguageGraph(as_units(lines))
    return nx.community.modularity(nx.Graph(graph.edges), nx.utils.groups(dict(enumerate(graph.communities))).values())


@given(sparse_talk)
def test_features_equal_the_literal_reading_on_any_small_conversation(lines):
    assert_follows_the_paper(lines)


@pytest.mark.parametrize(("count", "speakers"), [(65, 4), (50, 9), (30, 1)])
def test_features_follow_the_literal_reading_on_lifelike_talk(count, speakers):
    lines = chatter(count, speakers=speakers)
    ours, literal = assert_follows_the_paper(lines)
    assert modularity(lines) == pytest.approx(literal["modularity"], abs=0.01)
    # Ties break differently, and there are too few windows here to even that out.
    for name in ("mean_num_comms", "mean_num_win_comms", "mean_num_speak_comms"):
        assert ours[name] == pytest.approx(literal[name], abs=1 if "speak" in name else 2), name


@settings(max_examples=12, phases=[Phase.generate])
@given(st.integers(0, 10**6), st.integers(10, 25), st.integers(2, 6))
def test_modularity_is_that_of_networkx(seed, count, speakers):
    """networkx breaks ties by the nodes' names, which on graphs this small can itself move modularity by 0.02."""
    lines = chatter(count, seed, speakers)
    graph = language_graph(pairs(lines))
    namings = (graph, nx.convert_node_labels_to_integers(graph))
    found = [nx.community.modularity(one, nx.community.greedy_modularity_communities(one)) for one in namings]
    assert min(found) - 0.01 <= modularity(lines) <= max(found) + 0.01


@given(sparse_talk)
def test_no_further_merge_raises_modularity(lines):
    graph = LanguageGraph(as_units(lines))
    merged = nx.MultiGraph((graph.communities[one], graph.communities[other]) for one, other in graph.edges)
    for one, other in merged.edges():
        links = merged.number_of_edges(one, other)
        assert one == other or 2 * len(graph.edges) * links < merged.degree(one) * merged.degree(other)


@pytest.mark.parametrize("length", [11, 12, 30])
def test_a_long_chain_of_speakers_is_still_exact(length):
    assert_follows_the_paper([(f"P{number}", f"w{number} w{number + 1}") for number in range(length)])


def test_the_sample_used_for_large_graphs_is_close(monkeypatch):
    graph = LanguageGraph(as_units([*chatter(700), ("Quiet", "topic1 topic90 unheard")]))
    exact = graph.linguistic_centrality()
    monkeypatch.setattr(betweenness, "EXACT_UP_TO_NODES", 0)
    sampled = graph.linguistic_centrality()
    assert sampled != exact
    assert sampled == pytest.approx(exact, rel=0.01)


def test_the_live_horizon_equals_the_cumulative_graph_until_it_is_full():
    turns = turns_of(chatter(80))
    assert meeting_features(turns[:60], live=True) == meeting_features(turns[:60])
    assert meeting_features(turns, live=True) != meeting_features(turns)


def test_dialogue_acts_are_kept_whole_even_if_a_few_hold_two_sentences():
    lines = [*chatter(30), ("P0", "Right? D? T?"), ("P1", "Yes, and we can, I think.")]
    assert len(transcript_units(turns_of(lines))) == len(lines)


def test_one_long_turn_scores_as_its_sentences_do():
    sentences = turns_of([("Ana", line) for line in briefing()])
    assert meeting_features(turns_of([("Ana", " ".join(briefing()))])) == meeting_features(sentences, split=True)


@given(st.text("ab ,.?\n", max_size=400))
def test_splitting_keeps_every_word_in_order(text):
    turns = turns_of([("Ana", text)])
    units = transcript_units(turns, split=True)
    assert [word for unit in units for word in unit.words] == turns[0].text.words
    assert all(0 < len(unit.words) <= MAX_UNIT_WORDS for unit in units)


def test_without_speakers_or_words_there_are_no_features():
    assert meeting_features(turns_of([(None, "Hello there"), ("Ana", "…")])) is None


def test_a_meeting_past_the_limit_is_refused():
    with pytest.raises(TooLarge, match="30,000 words"):
        meeting_features(turns_of([("Ana", "word " * 16_000)] * 2))


def test_graphml_holds_the_papers_graphs():
    lines = [("A\x01<", "red fox"), ("B", "red hen"), ("A\x01<", "fox"), ("B", "no")]
    turns, language = (
        nx.read_graphml(BytesIO(meeting_graphml(turns_of(lines), name))) for name in ("turns", "language")
    )
    names = dict(turns.nodes(data="label"))
    assert {(names[a], names[b]): cost for a, b, cost in turns.edges(data="cost")} == {("A<", "B"): 0.5, ("B", "A<"): 1}
    assert nx.is_isomorphic(language, language_graph(pairs(lines)))
    assert {node["label"] for node in language.nodes.values() if node["kind"] == "word"} == {"red", "fox", "hen", "no"}
