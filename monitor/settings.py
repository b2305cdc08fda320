"""Settings from one TOML file, the environment and flags. Each overrides the one before."""

import os
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from platformdirs import user_data_path
from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    FilePath,
    PositiveInt,
    SecretStr,
    StringConstraints,
    ValidationError,
    model_validator,
)

from monitor import registry
from monitor.analyzer import Json, OptionsT
from monitor.documents import decode
from monitor.errors import BadInput, explain, naming
from monitor.parsing import parse_json

ENVIRONMENT_PREFIX = "MEETING_MONITOR_"

LowerCase = Annotated[str, StringConstraints(to_lower=True)]


class Limits(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    connections: PositiveInt = 5000
    meetings_in_memory: PositiveInt = 1000
    meetings_per_workspace: PositiveInt = 100_000
    link_events_per_second: PositiveInt = 20
    workspace_events_per_second: PositiveInt = 1000


class Settings(BaseModel):
    """Any other key is the table of the plugin with that name: `Settings(drift={"sensitivity": "high"})`."""

    model_config = ConfigDict(frozen=True, extra="allow")

    host: str = "127.0.0.1"
    port: int = Field(8000, ge=0, le=65535)
    data: Path = Field(default_factory=lambda: user_data_path("meeting-monitor", appauthor=False))
    database: SecretStr | None = None
    ray: str | None = None
    token: SecretStr | None = None
    model: str = "Xenova/all-MiniLM-L6-v2"
    mask: bool = False
    retention_days: float | None = Field(None, gt=0, allow_inf_nan=False)
    public_url: str | None = Field(None, pattern=r"^https?://[^/?#]+(/[^?#]*)?$")
    allowed_hosts: list[LowerCase] = []
    allowed_origins: list[LowerCase] = []
    tls_certificate: FilePath | None = None
    tls_key: FilePath | None = None
    log_level: Literal["info", "warning", "error"] = "warning"
    limits: Limits = Limits()

    @model_validator(mode="after")
    def _tables_are_plugins(self) -> Self:
        for name, table in (self.model_extra or {}).items():
            if name not in registry.declared_names():
                known = sorted({*type(self).model_fields, *registry.declared_names()})
                raise ValueError(f"{name} is not a setting or a plugin; there are {', '.join(known)}")
            if not isinstance(table, dict):
                raise ValueError(f"{name} must be a table of settings")
        return self

    @model_validator(mode="after")
    def _a_cluster_has_a_database(self) -> Self:
        if self.ray and not self.database:
            raise ValueError("a cluster needs PostgreSQL: set database as well as ray")
        return self

    @property
    def store(self) -> Path | str:
        """Where the store is: the database's URL, or else the data folder."""
        return self.database.get_secret_value() if self.database else self.data

    def table(self, name: str) -> Json:
        return dict((self.model_extra or {}).get(name, {}))

    def options(self, name: str, options_class: type[OptionsT]) -> OptionsT:
        return parse_options(name, options_class, self.table(name))


def parse_options(name: str, options_class: type[OptionsT], table: Json) -> OptionsT:
    try:
        return options_class.model_validate(table)
    except ValidationError as error:
        raise BadInput(f"settings of {name}: {explain(error)}") from error


def load_settings(file: Path | None = None, flags: Mapping[str, Any] | None = None) -> Settings:
    """`flags` has dotted keys, such as "drift.sensitivity". Those that are None are passed over."""
    if file is None and (named := os.environ.get(f"{ENVIRONMENT_PREFIX}CONFIG")):
        file = Path(named)
    values = _read_file(file) if file else {}
    for key, value in (*_read_environment().items(), *(flags or {}).items()):
        if value is not None:
            _assign(values, key, value)
    try:
        return Settings.model_validate(values)
    except ValidationError as error:
        raise BadInput(f"settings: {explain(error)}") from error


def _read_file(file: Path) -> Json:
    with naming(file):
        text = decode(file.read_bytes())
    try:
        return tomllib.loads(text)
    except ValueError as error:
        raise BadInput(f"{file}: {error}") from error


def _read_environment() -> Json:
    values = {}
    for variable, value in os.environ.items():
        key = variable.removeprefix(ENVIRONMENT_PREFIX).lower().replace("__", ".")
        if variable.startswith(ENVIRONMENT_PREFIX) and value and ("." in key or key in Settings.model_fields):
            values[key] = value
    return values


def _assign(values: Json, key: str, value: Any) -> None:
    *tables, name = key.split(".")
    for table in tables:
        values = values.setdefault(table, {})
        if not isinstance(values, dict):
            raise BadInput(f"settings: {table} is not a table, so there is no {key}")
    is_secret = name.endswith(("token", "password", "secret", "key"))
    is_json = not is_secret and isinstance(value, str) and value.startswith(("[", "{"))
    values[name] = parse_json(value) if is_json else value
