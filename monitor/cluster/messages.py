"""What a gateway and a shard say on the line between them."""

import secrets
from dataclasses import dataclass, field

from monitor.rooms.meetings import Batch, News
from monitor.update import Update


@dataclass
class Caller:
    """The first message of a gateway, or of the steward."""

    name: str = field(default_factory=lambda: secrets.token_hex(8))
    follows_all: bool = False
    serves_metrics: bool = True


@dataclass
class Submit:
    number: int
    meeting: str
    batch: Batch


@dataclass
class Announce:
    meeting: str
    text: str


@dataclass
class Answer:
    number: int
    outcome: Update | Exception


@dataclass
class Told:
    meeting: str
    news: News


@dataclass
class Loaded:
    """How many meetings the shard has in memory. It is the shard's first message, and is repeated."""

    meetings: int
