from contextlib import closing
from unittest.mock import ANY

import pytest

from monitor import BadInput, Meeting, Settings
from monitor.analyzers.ratings import Ratings
from monitor.store import Store
from monitor.testing import AnalyzerContract

ANSWER = {"type": "rating", "overload": 6, "information_use": 2}


class TestRatings(AnalyzerContract):
    analyzer = Ratings
    settings = Settings(model="none")
    own_events = (ANSWER,)


def new_meeting():
    return Meeting(settings=Settings(model="none"), analyzers=[Ratings])


def test_means_are_withheld_until_three_have_answered():
    meeting = new_meeting()
    meeting.feed_all([ANSWER, ANSWER])
    assert meeting.readings["ratings"] == {"answers": 2, "overload": None, "information_use": None}
    meeting.feed({**ANSWER, "overload": 3})
    assert meeting.readings["ratings"] == {"answers": 3, "overload": 5, "information_use": 2}


@pytest.mark.parametrize("answer", [0, 8, 2.5, True, None])
def test_an_answer_off_the_scale_is_refused(answer):
    with pytest.raises(BadInput, match="overload"):
        new_meeting().feed({**ANSWER, "overload": answer})


def test_the_log_keeps_nothing_of_who_answered_and_a_retry_counts_once(server, meeting_id):
    server.send(meeting_id, [{"text": "Hello"}, {"type": "end"}])
    token = server.link(meeting_id, "vote", "Ana")
    for _ in range(2):
        server.send(meeting_id, {**ANSWER, "id": "Ana" * 166, "speaker": "Ana"}, token)
    with closing(Store(server.data)) as store:
        logged = [event.model_dump() for event in store.events(meeting_id) if event.type == "rating"]
    assert logged == [{**ANSWER, "id": ANY}]
    assert "Ana" not in str(logged)
    assert server.result(meeting_id, token).get("ratings") is None
    assert server.post(meeting_id, ANSWER, server.link(meeting_id, "view")).status_code == 403
