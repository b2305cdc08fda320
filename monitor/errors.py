"""Errors whose message is written for the user."""

from pydantic import ValidationError

MAX_PROBLEMS_NAMED = 3


class MonitorError(Exception):
    """Something that the user can put right. Commands print it without a traceback."""


class BadInput(MonitorError, ValueError):
    """An event, file or setting that cannot be used."""


class Conflict(BadInput):
    """A well-formed event that contradicts what the meeting already holds."""


class TooLarge(BadInput):
    """Input past a stated limit."""


class Forbidden(MonitorError):
    """The sender's link does not allow this."""


class NotFound(MonitorError):
    """No such meeting, alert or link."""


class Busy(MonitorError):
    """Nothing was accepted; the same request may succeed later."""


def explain(error: ValidationError) -> str:
    """Name each bad field, without echoing its value, which may be confidential."""
    problems = []
    for problem in error.errors()[:MAX_PROBLEMS_NAMED]:
        field = ".".join(str(part) for part in problem["loc"])
        reason = problem["msg"].removeprefix("Value error, ")
        problems.append(f"{field}: {reason}" if field else reason)
    return "; ".join(problems)
