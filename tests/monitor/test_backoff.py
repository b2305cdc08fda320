import pytest

from monitor.backoff import patiently
from monitor.errors import BadInput, Busy


def job_with(*outcomes):
    left = list(outcomes)

    async def job():
        if isinstance(outcome := left.pop(0), Exception):
            raise outcome
        return outcome

    return job


async def test_a_busy_job_is_run_again_until_it_succeeds(caplog):
    assert await patiently(job_with(Busy("full"), Busy("full"), "done"), "Meeting m", longest=0) == "done"
    assert caplog.messages == ["Meeting m: full"] * 2


@pytest.mark.parametrize("last", [Busy("last"), BadInput("last")])
async def test_the_last_attempts_error_is_raised(last):
    with pytest.raises(type(last), match="last"):
        await patiently(job_with(Busy("full"), last, "done"), "Meeting m", attempts=2, longest=0)


async def test_a_refusal_is_not_tried_again():
    with pytest.raises(BadInput):
        await patiently(job_with(BadInput("no"), "done"), "Meeting m")
