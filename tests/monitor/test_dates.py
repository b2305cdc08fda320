from datetime import date

import pytest

from monitor.dates import parse_day


@pytest.mark.parametrize("text", ["2026-02-01T09:30:00Z", "20260201", "Sunday, 1st February 2026", "Feb 1, 2026 9:30"])
@pytest.mark.parametrize("day_first", [True, False])
def test_a_date_that_shows_its_order_is_read_the_same_either_way(text, day_first):
    assert parse_day(text, day_first) == date(2026, 2, 1)


@pytest.mark.parametrize("text", ["01/02/2026", "1.2.26 10:00"])
def test_the_caller_settles_the_order_of_other_dates(text):
    assert (parse_day(text, True), parse_day(text, False)) == (date(2026, 2, 1), date(2026, 1, 2))


@pytest.mark.parametrize("text", ["", "soon", "09:10:11", "31/02/2026", "46091"])
def test_what_is_no_date(text):
    assert parse_day(text, True) is None
