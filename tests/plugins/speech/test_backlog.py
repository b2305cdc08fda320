import pytest
from hypothesis import given
from hypothesis import strategies as st

from monitor_plugins.speech.audio import BYTES_A_SECOND
from monitor_plugins.speech.backlog import Backlog
from tests.plugins.speech.support import seconds_of


@given(st.lists(st.integers(-40, 40), max_size=30))
def test_every_second_comes_out_at_its_time_or_is_counted_as_lost(steps):
    backlog, added, taken, position = Backlog(max_seconds=50), 0, 0, 0

    def second(number):
        return number.to_bytes(2) * (BYTES_A_SECOND // 2)

    for step in [*steps, -60]:
        for _ in range(step):
            backlog.add(second(added))
            added += 1
        assert backlog.seconds <= 50
        for _ in range(-step):
            if piece := backlog.take():
                resumes_at, pcm = piece
                position = position if resumes_at is None else int(resumes_at)
                assert pcm == second(position)
                position, taken = position + 1, taken + seconds_of(pcm)
    assert taken + backlog.lost_seconds == pytest.approx(added)


def test_audio_after_an_interruption_has_its_own_time():
    backlog = Backlog()
    backlog.add(b"aa")
    backlog.skip_to(7)
    backlog.add(b"bb")
    assert [backlog.take() for _ in range(3)] == [(None, b"aa"), (7, b"bb"), None]
