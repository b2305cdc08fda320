"""Output for people and for programs."""

import re
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import TextIO

_CONTROL_CHARACTERS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def show(text: str = "") -> None:
    """Print text that may hold users' words, which must not be able to steer the terminal."""
    _print(text, sys.stdout)


def warn(text: str) -> None:
    """The same on standard error. Errors quote files and speakers' names."""
    _print(text, sys.stderr)


def _print(text: str, stream: TextIO) -> None:
    safe = _CONTROL_CHARACTERS.sub("", text).encode(stream.encoding, "replace").decode(stream.encoding)
    print(safe, file=stream, flush=True)


def show_csv(rows: Iterable[Sequence[object] | Mapping[str, object]]) -> None:
    from monitor.tables import write_csv

    sys.stdout.buffer.write(write_csv(rows).encode())


def show_json(value: object) -> None:
    import orjson

    sys.stdout.buffer.write(orjson.dumps(value, option=orjson.OPT_APPEND_NEWLINE | orjson.OPT_SERIALIZE_NUMPY))
    sys.stdout.buffer.flush()


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[float], None]]:
    """Yields a function that takes the share done. The bar goes to standard error, if that is a terminal."""
    if not sys.stderr.isatty():
        yield lambda share: None
        return

    from rich.console import Console
    from rich.markup import escape
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(escape(label), total=1)
        yield lambda share: bar.update(task, completed=share)
