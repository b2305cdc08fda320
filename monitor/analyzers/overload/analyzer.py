"""The live analyzer."""

from functools import partial
from pathlib import Path

from pydantic import Field

from monitor.analyzer import Abstention, Analyzer, Finding, Json, Lookup, Options, Turn
from monitor.analyzers.attribution import TOO_FEW_NAMED, Attribution
from monitor.analyzers.overload.features import as_vector, summarise
from monitor.analyzers.overload.index import Placing, Signs, group_size, load_scale, overload_signs, use_signs
from monitor.analyzers.overload.model import Question, TrainedModel, read_model
from monitor.analyzers.overload.notices import describe_talk, index_notice, model_notice
from monitor.analyzers.overload.pictures import Pictures
from monitor.analyzers.overload.recent import STRETCH_WORDS, RecentTalk
from monitor.analyzers.overload.units import split_units
from monitor.analyzers.overload.windows import LIVE, WINDOW_UNITS, Windows
from monitor.analyzers.ratings import HIGHEST_RATING, LOWEST_RATING
from monitor.events import Event, MeetingInfo
from monitor.language import Language
from monitor.policy import Rule, Signal

MIN_WORDS = 100
MIN_MODEL_WINDOWS = 3
CLEARS_AT_SHARE = 0.85  # of the level that raised the alert


class OverloadOptions(Options):
    alert_at: float = Field(0.99, gt=0, le=1, description="The risk that raises an alert, from the untrained index.")
    model: Path | None = Field(None, description="A file written by `meeting-monitor train`.")
    alert_at_rating: float = Field(5, gt=LOWEST_RATING, le=HIGHEST_RATING, description="The same, from that model.")


class Overload(Analyzer[OverloadOptions]):
    """An indicator of too much information, and of how well information is used."""

    name = "overload"
    options_class = OverloadOptions
    kinds = frozenset({"meeting", "coaching"})
    fields = ("overload_risk",)
    events = (TrainedModel,)

    def __init__(self, options: OverloadOptions, language: Language) -> None:
        super().__init__(options, language)
        self.windows = Windows(LIVE)
        self.recent = RecentTalk()
        self.signs: dict[Question, Signs] = {}
        self._attribution = Attribution()
        self._group_size = 0
        self._risk_by_words = self._words_rated = 0.0
        self._placing: Placing | None = None
        self._pictures: Pictures | None = None
        self._model: TrainedModel | None = None
        self._ratings: dict[Question, float] = {}

    @classmethod
    def recall(cls, options: OverloadOptions, info: MeetingInfo, lookup: Lookup) -> Event | None:
        return read_model(options.model) if options.model else None

    def handle(self, event: Event, now: float | None) -> None:
        if isinstance(event, TrainedModel) and self.options.model:
            self._model = event
            self._predict()

    def hear(self, turn: Turn) -> Finding | None:
        self._attribution.add(turn)
        if turn.speaker is None or not turn.text.words:
            return None
        self.recent.add(turn.speaker, turn)
        graph = None
        for unit in split_units(turn.speaker, turn.text):
            graph = self.windows.add(unit) or graph
        closed = self.windows.closed
        if graph:
            self._pictures = Pictures(graph)
            self._group_size = group_size(closed)
            self._predict()
            if signs := use_signs(self.recent, closed, self._group_size):
                self.signs["information_use"] = signs
        if not closed or self.recent.words < MIN_WORDS or not self._attribution.is_enough:
            return None

        self.signs["overload"] = overload_signs(self.recent, closed, self._group_size)
        placing = self._placing = load_scale("overload").place(self.signs["overload"])
        if "overload" in self._ratings:
            risk, limit = _as_share(self._ratings["overload"]), _as_share(self.options.alert_at_rating)
            notice = partial(model_notice, self.recent, self._ratings["overload"])
        else:
            risk, limit = placing.rank, self.options.alert_at
            notice = partial(index_notice, self.recent, placing)
        self._risk_by_words += risk * len(turn.text.words)
        self._words_rated += len(turn.text.words)
        rule = Rule(raise_at=limit, clear_at=CLEARS_AT_SHARE * limit, persistence=20, recovery=30, cooldown=180)
        signals = [Signal("overload", risk, rule, notice, turn.seconds)] if self.recent.words >= STRETCH_WORDS else []
        return Finding({"overload_risk": round(risk, 3)}, signals)

    def reading(self) -> Json | Abstention:
        if not self._attribution.is_enough:
            return TOO_FEW_NAMED
        if self._placing is None or self._pictures is None:
            return Abstention(f"Needs about {WINDOW_UNITS} sentences and {MIN_WORDS} words.")
        trained = "overload" in self._ratings
        return {
            "risk": self._level("overload"),
            "mean_risk": round(self._risk_by_words / self._words_rated, 2),
            "alert_at": round(_as_share(self.options.alert_at_rating) if trained else self.options.alert_at, 3),
            "information_use": self._level("information_use"),
            "trained_on": {name: self._model.predictors[name].meetings for name in self._ratings if self._model},
            "summary": describe_talk(self.recent),
            "drivers": {name: round(deviation, 1) for name, deviation in self._placing.deviations.items()},
            "turn_graph": self._pictures.turns,
            "language_graph": self._pictures.language,
        }

    @classmethod
    def describe(cls, reading: Json) -> str:
        use = "" if reading["information_use"] is None else f", use of information {reading['information_use']:.2f}"
        basis = "trained on your ratings" if "overload" in reading["trained_on"] else "an indicator, not a probability"
        return f"risk {reading['risk']:.2f} at the end and {reading['mean_risk']:.2f} on average ({basis}){use}"

    def _level(self, question: Question) -> float | None:
        if question in self._ratings:
            return round(_as_share(self._ratings[question]), 3)
        return round(load_scale(question).place(self.signs[question]).rank, 3) if question in self.signs else None

    def _predict(self) -> None:
        if self._model and len(self.windows.closed) >= MIN_MODEL_WINDOWS:
            features = as_vector(summarise(self.windows.closed))
            self._ratings = {
                question: min(max(predictor.predict(features), LOWEST_RATING), HIGHEST_RATING)
                for question, predictor in self._model.predictors.items()
            }


def _as_share(rating: float) -> float:
    return (rating - LOWEST_RATING) / (HIGHEST_RATING - LOWEST_RATING)
