"""Dates as people write them."""

import re
from contextlib import suppress
from datetime import date, datetime

_DAY_FIRST = ("%d %m %Y", "%d %m %y")
_MONTH_FIRST = ("%m %d %Y", "%m %d %y")
_UNAMBIGUOUS = ("%Y %m %d", "%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y", "%d %b %y")

_WEEKDAY_OR_TIME = re.compile(r"^[a-z]+day\b|\d\d?:\d\d.*")
_RUN_TOGETHER = re.compile(r"^(\d{4})(\d\d)(\d\d)(?!\d)")


def parse_day(text: str, day_first: bool) -> date | None:
    """The date with which `text` begins, if any. `day_first` settles one such as 01/02/2026."""
    written = _RUN_TOGETHER.sub(r"\1 \2 \3", _WEEKDAY_OR_TIME.sub("", text[:100].lower()))
    fields = " ".join(re.findall(r"\d+|[a-z]{3,}", written)[:3])
    for order in (*_UNAMBIGUOUS, *(_DAY_FIRST if day_first else _MONTH_FIRST)):
        with suppress(ValueError):
            return datetime.strptime(fields, order).date()
    return None
