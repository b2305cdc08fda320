"""The live analyzers' CPU time and memory, over ten hours and with 200 speakers."""

import pickle
import random
import time
from copy import deepcopy
from pathlib import Path

from monitor.analyzers.overload import Overload
from monitor.analyzers.overload.analyzer import OverloadOptions
from monitor.analyzers.overload.model import Predictor, TrainedModel
from monitor.analyzers.participation import Participation, ParticipationOptions
from monitor.events import MeetingInfo
from monitor.language import Language
from tests.bench.common import long_meeting, report
from tests.bench.overload.corpus import turns_of

HOURS = 10


def untrained():
    return Overload(OverloadOptions(), Language("none"))


def trained():
    """With as many trees as `train` fits, each seven splits deep."""
    tree = [node for depth in range(7) for node in ((depth, -1.0, 2 * depth + 1, 2 * depth + 2), (0.0,))] + [(0.03,)]
    predictor = Predictor(method="random forest", meetings=40, trees=[tree] * 100)
    analyzer = Overload(OverloadOptions(model=Path("model.json")), Language("none"))
    analyzer.handle(TrainedModel(predictors={"overload": predictor, "information_use": predictor}), None)
    return analyzer


def participation():
    analyzer = Participation(ParticipationOptions(), Language("none"))
    analyzer.configure(MeetingInfo(), None)
    return analyzer


def milliseconds_by_hour(analyzer, turns):
    """For each utterance: hearing it, a reading, and its share of a checkpoint."""
    spent = [[] for _ in range(HOURS)]
    for count, turn in enumerate(turns):
        began = time.process_time()
        analyzer.hear(turn)
        analyzer.reading()
        if count % 64 == 0:
            deepcopy(analyzer)
        spent[int(turn.start // 3600)].append(time.process_time() - began)
    return [1000 * sum(hour) / len(hour) for hour in spent]


def main(data: Path) -> None:
    talk = long_meeting(data, HOURS)[1:]
    chance = random.Random(0)
    crowd = [{**row, "speaker": f"P{chance.randrange(200)}"} for row in talk]
    list(map(trained().hear, turns_of(talk[:200])))  # loads the libraries
    for label, utterances in (("ICSI", talk), ("200 speakers", crowd)):
        for name, make in (("overload", untrained), ("overload, trained", trained), ("participation", participation)):
            analyzer = make()
            hours = milliseconds_by_hour(analyzer, turns_of(utterances))
            report(f"{name}, {label}: an utterance", sum(hours) / HOURS, "ms", at_most=1)
            report(f"{name}, {label}: hour ten over hour one", hours[-1] / hours[0], "x", at_most=1.5)
            report(f"{name}, {label}: state at ten hours, pickled", len(pickle.dumps(analyzer)) / 1000, "KB")
