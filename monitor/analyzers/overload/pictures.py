"""The two graphs, cut down to what a page can show."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from monitor.analyzer import Json
from monitor.analyzers.overload.language_graph import LanguageGraph
from monitor.analyzers.overload.turn_graph import turn_graph
from monitor.analyzers.overload.units import Unit
from monitor.language.words import is_content
from monitor.shared import Shared

SHOWN_SPEAKERS = 10
SHOWN_WORDS = 14


class Pictures(Shared):
    """Both cover the live horizon. They list the busiest speakers, and the commonest words that carry meaning."""

    def __init__(self, graph: LanguageGraph) -> None:
        speakers = _busiest(graph.units)
        turns = turn_graph(graph.units).subgraph(speakers)
        self.turns: Json = {
            "speakers": [{"name": name, "units": turns.nodes[name]["units"]} for name in speakers],
            "links": [{"from": one, "to": other, "count": n} for one, other, n in sorted(turns.edges(data="count"))],
        }
        self.language = _language_picture(graph, speakers)


def _busiest(units: Sequence[Unit]) -> list[str]:
    return sorted(name for name, _ in Counter(unit.speaker for unit in units).most_common(SHOWN_SPEAKERS))


def _language_picture(graph: LanguageGraph, speakers: list[str]) -> Json:
    users: dict[str, list[str]] = defaultdict(list)
    meaningful = set(filter(is_content, graph.words))
    for unit in graph.units:
        if unit.speaker in speakers:
            for word in meaningful.intersection(unit.words):
                users[word].append(unit.speaker)
    shown = sorted(users, key=lambda word: (-len(users[word]), -len(word), word))[:SHOWN_WORDS]
    numbers: dict[int, int] = {}

    def community(node: int) -> int:
        return numbers.setdefault(graph.communities[node], len(numbers))

    people = [{"name": name, "community": community(graph.speakers[name])} for name in speakers]
    shown.sort(key=lambda word: community(graph.words[word]))
    words = [{"word": word, "community": community(graph.words[word]), "uses": Counter(users[word])} for word in shown]
    return {"speakers": people, "words": words}
