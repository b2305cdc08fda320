import json

import numpy as np
import pytest
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from tests.plugins.speech.support import BUDGET, spoken, words
from tests.support import Server, eventually


def open_audio(server, meeting, token=None, query=""):
    url = f"ws://127.0.0.1:{server.port}/ws/meetings/{meeting}/audio?{query}"
    return connect(url, additional_headers=server.headers(token))


def answer(socket):
    return json.loads(socket.recv(120))


@pytest.fixture
def meeting(server, meeting_id):
    server.send(meeting_id, {"type": "meeting"})
    return meeting_id


def test_a_link_speaks_under_its_own_name_at_its_own_rate_and_may_hang_up_at_once(server, meeting):
    token = server.link(meeting, "contribute", "Ana")
    with open_audio(server, meeting, token, "rate=48000&name=Ben") as socket:
        assert answer(socket)["type"] == "ready"
        socket.send(np.frombuffer(spoken(BUDGET), "<i2").repeat(3).tobytes())
    (row,) = eventually(lambda: server.result(meeting)["utterances"])
    assert (row["speaker"], words(row["text"])) == ("Ana", words(BUDGET))


def test_only_a_contributor_to_this_meeting_is_let_in(server, meeting):
    server.send(f"{meeting}-other", {"type": "meeting"})
    for token in ("wrong", server.link(meeting, "view"), server.link(f"{meeting}-other", "contribute")):
        with pytest.raises(InvalidStatus, match=r"40[13]"):
            open_audio(server, meeting, token).close()
    with pytest.raises(InvalidStatus):
        open_audio(server, meeting, query="rate=1").close()


@pytest.mark.parametrize("message", [b"odd", bytes(2**20 + 2), "text"], ids=["odd", "large", "text"])
def test_what_is_not_audio_is_refused(server, meeting, message):
    with open_audio(server, meeting) as socket:
        answer(socket)
        socket.send(message)
        assert "16-bit samples" in answer(socket)["detail"]


def test_the_end_of_the_meeting_and_a_revoked_link_close_the_microphone(server, meeting):
    token = server.link(meeting, "contribute", "Ana")
    with open_audio(server, meeting, token) as revoked, open_audio(server, meeting) as other:
        assert answer(revoked)["type"] == answer(other)["type"] == "ready"
        (link,) = server.http.get(f"/api/meetings/{meeting}/links").json()
        server.http.delete(f"/api/meetings/{meeting}/links/{link['link']}").raise_for_status()
        assert answer(revoked) == {"type": "ended"}
        server.send(meeting, {"type": "end"})
        assert answer(other) == {"type": "ended"}


def test_streams_are_limited(tmp_path):
    with Server(tmp_path, "--set", "speech.max_streams=1", "--set", "model=none") as server:
        with open_audio(server, "m") as first:
            answer(first)
            with open_audio(server, "m") as second:
                assert "limit of 1" in answer(second)["detail"]
            first.send(b"")
            assert answer(first) == {"type": "done"}
        with open_audio(server, "m") as third:
            assert answer(third)["type"] == "ready"
