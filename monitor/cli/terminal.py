"""Output for people and for programs."""

import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_CONTROL_CHARACTERS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def show(text: str = "") -> None:
    """Print text that may hold users' words, which must not be able to steer the terminal."""
    encoding = sys.stdout.encoding
    print(_CONTROL_CHARACTERS.sub("", text).encode(encoding, "replace").decode(encoding), flush=True)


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
