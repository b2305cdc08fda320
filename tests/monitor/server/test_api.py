import json

import pytest
from websockets.exceptions import ConnectionClosed

from monitor.server.messages import MAX_MESSAGE_BYTES
from tests.monitor.toys import talk


def receive(socket, wanted):
    while (message := json.loads(socket.recv(60)))["type"] != wanted:
        pass
    return message


def test_a_result_has_the_fixed_names(server, meeting_id):
    server.send(meeting_id, {"id": "17", "speaker": "Ana", "text": "Hello", "start": 61.2, "end": 64})
    result = server.result(meeting_id)
    assert {"source", "utterances", "alerts", "adherence", "overload", "alignment"} <= set(result)
    assert {"id", "speaker", "text", "start", "end", "relevance", "on_topic", "agenda_item"} <= set(
        result["utterances"][0]
    )
    assert meeting_id in [meeting["id"] for meeting in server.http.get("/api/meetings").json()]


def test_viewers_get_numbered_updates_and_resume_after_any_number(server, meeting_id):
    with server.socket(meeting_id) as sender, server.socket(meeting_id) as viewer:
        assert receive(viewer, "update")["seq"] == 0
        for number, event in enumerate(talk("one", "two", "three"), 1):
            sender.send(json.dumps(event))
            assert receive(sender, "ack")["seq"] == receive(viewer, "update")["seq"] == number
    with server.socket(meeting_id, after=1) as late:
        update = receive(late, "update")
    assert (update["after"], update["seq"], [row["text"] for row in update["utterances"]]) == (1, 3, ["two", "three"])


BAD_MESSAGES = [
    ("{", 422, "line 1"),
    ('{"text": 5}', 422, "text"),
    ('{"text": "a", "start": NaN}', 422, "start"),
    ('[{"text": "a"}, {"text": "b", "end": []}]', 422, "event 2: end"),
    (b"\x00\xff", 422, "JSON"),
    ("", 422, "JSON"),
    ('{"id": "0", "text": "other"}', 409, "revision"),
    (" " * (MAX_MESSAGE_BYTES + 1), 413, "8 MB"),
]


def test_bad_messages_are_named_and_the_connection_and_meeting_survive(server, meeting_id):
    server.send(meeting_id, talk("before"))
    with server.socket(meeting_id) as socket:
        for message, status, named in BAD_MESSAGES:
            socket.send(message)
            response = server.http.post(f"/api/meetings/{meeting_id}/events", content=message)
            refusal = receive(socket, "error")
            assert refusal["status"] == response.status_code == status
            assert named in refusal["detail"] == response.json()["detail"]
        socket.send('{"text": "after"}')
        receive(socket, "ack")
    assert [row["text"] for row in server.result(meeting_id)["utterances"]] == ["before", "after"]


def test_a_refused_first_event_or_a_viewer_creates_no_meeting(server, meeting_id):
    assert server.post(meeting_id, {"text": 5}).status_code == 422
    with server.socket(meeting_id) as socket:
        receive(socket, "update")
    assert server.http.get(f"/api/meetings/{meeting_id}").status_code == 404


def test_a_link_gives_one_role_in_one_meeting(server, meeting_id):
    for meeting in (meeting_id, f"{meeting_id}-other"):
        server.send(meeting, [{"type": "meeting", "anchor": "confidential"}, *talk("confidential")])
    view, speak, vote = (server.link(meeting_id, role, "Ana") for role in ("view", "contribute", "vote"))
    assert "confidential" in str(server.result(meeting_id, view))
    for token in (speak, vote):
        with server.socket(meeting_id, token=token) as socket:
            assert "confidential" not in str([server.result(meeting_id, token), receive(socket, "update")])
    for token in (view, speak, vote):
        for path in (f"/api/meetings/{meeting_id}-other", "/api/meetings", f"/api/meetings/{meeting_id}/links"):
            assert server.http.get(path, headers=server.headers(token)).status_code == 403
        assert server.post(meeting_id, {"type": "end"}, token).status_code == 403
    assert server.post(meeting_id, {"text": "hello"}, view).status_code == 403

    server.send(meeting_id, {"id": "0", "revision": 5, "speaker": "Boss", "text": "mine"}, speak)
    rows = server.result(meeting_id)["utterances"]
    assert [(row["speaker"], row["text"]) for row in rows] == [(None, "confidential"), ("Ana", "mine")]


@pytest.mark.parametrize("deletes_meeting", [False, True])
def test_revoking_a_link_or_deleting_its_meeting_closes_its_socket(server, meeting_id, deletes_meeting):
    server.send(meeting_id, talk("work"))
    token = server.link(meeting_id, "view")
    path = f"/api/meetings/{meeting_id}"
    with server.socket(meeting_id, token=token) as socket:
        receive(socket, "update")
        link = server.http.get(f"{path}/links").json()[0]["link"]
        server.http.delete(path if deletes_meeting else f"{path}/links/{link}").raise_for_status()
        with pytest.raises(ConnectionClosed, match="4410"):
            socket.recv(60)
    assert server.http.get(path, headers=server.headers(token)).status_code == 401
    assert server.http.get(path).status_code == (404 if deletes_meeting else 200)
