"""Errors whose message is written for the user."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from fastapi.exceptions import RequestValidationError
    from pydantic import ValidationError

MAX_PROBLEMS_NAMED = 3


class MonitorError(Exception):
    """Something that the user can put right. Commands print it without a traceback."""

    status = 400
    """The HTTP status with which the server answers."""


class BadInput(MonitorError, ValueError):
    """An event, file or setting that cannot be used."""

    status = 422


class Conflict(BadInput):
    """A well-formed event that contradicts what the meeting already holds."""

    status = 409


class TooLarge(BadInput):
    """Input past a stated limit."""

    status = 413


class Unauthorized(MonitorError):
    """No token, or an unknown one."""

    status = 401


class Forbidden(MonitorError):
    """The sender's link does not allow this."""

    status = 403


class NotFound(MonitorError):
    """No such meeting, alert or link."""

    status = 404


class Busy(MonitorError):
    """Nothing was accepted; the same request may succeed later."""

    status = 503


class TooFast(Busy):
    """The sender is past its rate."""

    status = 429


@contextmanager
def naming(file: object) -> Iterator[None]:
    """Put a file's name before the message of an error about it. An `OSError` becomes a `BadInput`."""
    try:
        yield
    except OSError as error:
        raise BadInput(f"{file}: {error.strerror or error}") from error
    except MonitorError as error:
        error.args = (f"{file}: {error}",)  # in place, because a subclass may take other arguments
        raise


def explain(error: "ValidationError | RequestValidationError") -> str:
    """Name each bad field, without echoing its value, which may be confidential."""
    problems = []
    for problem in error.errors()[:MAX_PROBLEMS_NAMED]:
        field = ".".join(str(part) for part in problem["loc"])
        reason = problem["msg"].removeprefix("Value error, ")
        problems.append(f"{field}: {reason}" if field else reason)
    return "; ".join(problems)
