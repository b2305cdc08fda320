"""Runs the analyzers over conversations, with the weights and settings under test."""

from monitor.analyzer import Options
from monitor.analyzers.agenda import AgendaTracker
from monitor.analyzers.drift import Drift
from monitor.analyzers.drift.subject import DriftOptions
from monitor.events import MeetingInfo
from monitor.policy import Moment, Policy
from tests.bench.drift.corpora import turns_of


def analyse(language, fitted, events, analyzers=(Drift, AgendaTracker), **options):
    """A result as `analyze --json` prints it, but with cached embeddings. Alerts also say where they cleared."""
    header, *utterances = events
    policy, rows, running = Policy(), [], []
    for analyzer in analyzers:
        built = type(analyzer.__name__, (analyzer,), {"fitted": fitted})
        running.append(built(DriftOptions(**options) if analyzer is Drift else Options(), language))
        running[-1].configure(MeetingInfo(**header), None)
    for at, turn in enumerate(turns_of(language, utterances)):
        rows.append({"id": turn.id, "relevance": None, "on_topic": None})
        for analyzer in running:
            finding = analyzer.hear(turn)
            rows[-1] |= finding.values
            for signal in finding.signals:
                policy.observe(analyzer.name, signal, Moment((0, at), turn.id, turn.now))
    alerts = [
        {
            "kind": episode.kind,
            "utterance": episode.utterance,
            "evidence": episode.notice.evidence,
            "keywords": episode.notice.keywords,
            "fired": episode.fired[1],
            "cleared": episode.ended and episode.ended[1],
        }
        for episode in policy.episodes
    ]
    return {"utterances": rows, "alerts": alerts}
