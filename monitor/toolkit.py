"""What all meetings of one program share: the analyzers, their settings and the language model."""

from collections.abc import Iterable, Mapping
from importlib.metadata import version
from pathlib import Path
from typing import get_args

from monitor import registry
from monitor.analyzer import Json
from monitor.errors import BadInput, Forbidden
from monitor.events import Configure, Event, Role, type_name
from monitor.fold import AnyAnalyzer
from monitor.language import Language
from monitor.parsing import vocabulary_of
from monitor.settings import Settings, parse_options
from monitor.update import Update


class Toolkit:
    def __init__(self, settings: Settings, analyzers: Iterable[type[AnyAnalyzer]] | None = None) -> None:
        """Uses the installed analyzers unless others are given. Loads the model, and downloads it the first time."""
        plugins = registry.load("analyzers") if analyzers is None else registry.Plugins({}, {})
        self.analyzers = {analyzer.name: analyzer for analyzer in analyzers or plugins.found.values()}
        self.failed = plugins.failed
        self.vocabulary = vocabulary_of(self.analyzers.values())
        self.owners = {type_name(event): cls for cls in self.analyzers.values() for event in cls.events}
        self.blank_values: Json = dict.fromkeys(name for cls in self.analyzers.values() for name in cls.fields)
        self.masks = settings.mask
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

    def seen_by(self, role: Role, update: Update) -> Update:
        return update.seen_by(role, self.audience_of(role))

    def check(self, event: Configure, current: Mapping[str, Json]) -> None:
        for name, table in event.analyzers.items():
            if name not in self.analyzers:
                raise BadInput(f"analyzers: {name} is not one of {', '.join(self.analyzers)}")
            parse_options(name, self.analyzers[name].options_class, {**current.get(name, {}), **table})

    def refuse_paths(self, events: Iterable[Event]) -> None:
        """Only the server's own admin may make it read a file."""
        for event in events:
            for name, table in event.analyzers.items() if isinstance(event, Configure) else ():
                fields = self.analyzers[name].options_class.model_fields if name in self.analyzers else {}
                for key in table.keys() & fields.keys():
                    if Path in (fields[key].annotation, *get_args(fields[key].annotation)):
                        raise Forbidden(f"{name}.{key} names a file, so only the server's admin can set it")
