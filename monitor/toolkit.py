"""What all meetings of one program share: the analyzers, their settings and the language model."""

from collections.abc import Iterable, Mapping
from importlib.metadata import version

from monitor import registry
from monitor.analyzer import Json
from monitor.errors import BadInput
from monitor.events import Configure, Role, type_name
from monitor.fold import AnyAnalyzer
from monitor.language import Language
from monitor.parsing import vocabulary_of
from monitor.settings import Settings, parse_options


class Toolkit:
    def __init__(self, settings: Settings, analyzers: Iterable[type[AnyAnalyzer]] | None = None) -> None:
        """Uses the installed analyzers unless others are given. Loads the model, and downloads it the first time."""
        plugins = registry.load("analyzers") if analyzers is None else registry.Plugins({}, {})
        self.analyzers = {analyzer.name: analyzer for analyzer in analyzers or plugins.found.values()}
        self.failed = plugins.failed
        self.vocabulary = vocabulary_of(self.analyzers.values())
        self.owners = {type_name(event): cls for cls in self.analyzers.values() for event in cls.events}
        self.blank_values: Json = dict.fromkeys(name for cls in self.analyzers.values() for name in cls.fields)
        self._model = settings.model
        options = {name: settings.options(name, cls.options_class) for name, cls in self.analyzers.items()}
        embedder = self.new_language().embedder
        self.settings_event = Configure(
            analyzers={name: table.model_dump(mode="json", by_alias=True) for name, table in options.items()},
            versions={"meeting-monitor": version("meeting-monitor"), "model": embedder.version if embedder else "none"},
        )

    def new_language(self) -> Language:
        return Language(self._model)

    def audience_of(self, role: Role) -> set[str]:
        return {name for name, analyzer in self.analyzers.items() if role in analyzer.audience}

    def check(self, event: Configure, current: Mapping[str, Json]) -> None:
        for name, table in event.analyzers.items():
            if name not in self.analyzers:
                raise BadInput(f"analyzers: {name} is not one of {', '.join(self.analyzers)}")
            parse_options(name, self.analyzers[name].options_class, {**current.get(name, {}), **table})
