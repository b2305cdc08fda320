import json

from monitor import Meeting
from tests.calls import FORBIDDEN, WELCOME, call
from tests.support import DEMO, read_events


def test_a_correction_keeps_the_other_fields_and_overwrites_no_unseen_one(server, meeting_id):
    said = {"id": "a/#1", "speaker": "Ann", "text": "teh", "start": "2026-03-01T10:00:00Z", "channel": 2}
    server.send(meeting_id, [said, {"type": "rename", "speaker": "Ann", "to": "Anna"}])

    def correct(token=None, **fields):
        path, body = f"/api/meetings/{meeting_id}/corrections", {"id": "a/#1", "text": "the", **fields}
        return server.http.post(path, json=body, headers=server.headers(token)).status_code

    assert (correct(), correct(text="other"), correct(id="none")) == (204, 409, 404)
    assert correct(server.link(meeting_id, "contribute"), revision=1) == 403
    [row] = server.result(meeting_id)["utterances"]
    assert (row["text"], row["speaker"], row["channel"], row["start"]) == ("the", "Anna", 2, 0)
    assert correct(revision=1, speaker="Bo") == 204
    assert server.result(meeting_id)["utterances"][0]["speaker"] == "Bo"


def test_each_moment_has_the_readings_that_were_live_then(server, meeting_id):
    info, *said, end = read_events(DEMO / "launch-planning.jsonl")
    server.send(meeting_id, [info, *said, end])
    before = server.result(meeting_id)
    live, readings = Meeting(**info), {}
    lines = server.http.get(f"/api/meetings/{meeting_id}/moments").text.splitlines()
    for event, moment in zip(said, map(json.loads, lines), strict=True):
        live.feed(event)
        readings |= moment["readings"]
        assert readings == live.readings
        assert moment["active"] == [[alert.kind, alert.utterance] for alert in live.alerts if alert.status == "active"]
    assert server.result(meeting_id) == before


def test_links_get_only_their_part_of_moments_and_previews(server, meeting_id):
    info, *said = call(WELCOME, FORBIDDEN)
    server.send(meeting_id, [info, {"type": "note", "text": "a secret"}, *said])

    def get(name, role):
        token = role and server.link(meeting_id, role)
        return server.http.get(f"/api/meetings/{meeting_id}/{name}", headers=server.headers(token))

    assert "a secret" in get("moments", None).text
    assert "a secret" not in get("moments", "view").text
    assert get("moments", "vote").status_code == 403
    preview, result = get("preview", "view").json(), server.result(meeting_id)
    assert [row["text"] for row in preview["utterances"]] == [WELCOME, FORBIDDEN]
    assert preview["alerts"] == result["alerts"] != []
    assert get("preview", "vote").json()["utterances"] == []
    assert get("pulse", "vote").json() == {"seq": result["seq"], "waiting": 0}
