import json
from pathlib import Path

import pytest

from monitor.batch import analyze_file
from monitor.events import MeetingInfo
from monitor.server.routes import upload
from monitor.testing import sample_talk
from tests.calls import WELCOME, call, new_workspace
from tests.plugins.network import monitor_in
from tests.support import DEMO

SAMPLES = Path(__file__).parents[2] / "plugins" / "files" / "samples"


def as_lines(events):
    return "\n".join(map(json.dumps, events)).encode()


def send_file(server, meeting, content, token=None, **info):
    server.send(meeting, {"type": "meeting", **info}, token)
    path = f"/api/meetings/{meeting}/upload"
    return server.http.post(path, content=content, params={"name": "talk.txt"}, headers=server.headers(token))


@pytest.mark.parametrize("is_timed", [True, False])
def test_an_upload_gives_what_analyze_gives(server, meeting_id, tmp_path, is_timed):
    talk = sample_talk(upload.BATCH_EVENTS + 30)
    path = tmp_path / "talk.jsonl"
    path.write_bytes(as_lines(talk if is_timed else [row | {"start": None, "end": None} for row in talk]))
    assert send_file(server, meeting_id, path.read_bytes(), title="Budget").json() == {"meetings": [meeting_id]}
    [expected], result = analyze_file(path, info=MeetingInfo(title="Budget")), server.result(meeting_id)
    assert result | {"seq": 0, "source": ""} == expected | {"seq": 0, "source": ""}


def test_what_the_user_said_counts_before_the_file_and_its_name(server, meeting_id):
    send_file(server, meeting_id, (DEMO / "forum-thread.jsonl").read_bytes(), title="Mine")
    info = server.result(meeting_id)["meeting"]
    assert (info["title"], info["kind"], info["ended"]) == ("Mine", "forum", True)
    send_file(server, f"{meeting_id}-2", (SAMPLES / "teams.vtt").read_bytes())
    assert server.result(f"{meeting_id}-2")["meeting"]["title"] == "talk.txt"


def test_each_conversation_of_a_file_becomes_a_meeting(server, meeting_id):
    posts = [{"id": n, "conversation_id": n, "speaker": "Ana", "text": f"post {n}", "reply-to": None} for n in "ab"]
    ids = send_file(server, meeting_id, as_lines(posts)).json()["meetings"]
    assert [server.result(id)["utterances"][0]["text"] for id in ids] == ["post a", "post b"]


def test_a_bad_file_changes_nothing_and_names_no_path(server, meeting_id):
    clash = [*sample_talk(upload.BATCH_EVENTS + 1), {"id": "x", "text": "one"}, {"id": "x", "text": "two"}]
    assert send_file(server, meeting_id, b"").json()["detail"] == "the file is empty"
    assert server.http.post(f"/api/meetings/{meeting_id}/upload?name=a%00", content=b"Ana: hi").status_code == 422
    assert send_file(server, meeting_id, as_lines(clash)).is_client_error
    assert server.result(meeting_id)["utterances"] == []
    server.send(meeting_id, {"text": "live"})
    assert send_file(server, meeting_id, as_lines(sample_talk(2))).status_code == 409


def test_a_file_gives_a_workspace_no_more_rights_than_it_has(server, meeting_id):
    events = [{"type": "settings", "analyzers": {"overload": {"model": "model.json"}}}, {"text": "hello"}]
    assert send_file(server, "m", as_lines(events), new_workspace(server, meeting_id)).status_code == 403


async def test_a_file_past_the_limit_is_refused_and_none_is_left_behind(tmp_path, monkeypatch):
    async def chunks():
        for _ in range(3):
            yield b"Ana: hello\n" * 50

    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setattr("tempfile.tempdir", str(scratch))
    monkeypatch.setattr(upload, "MAX_UPLOAD_BYTES", 1000)
    async with monitor_in(tmp_path) as monitor:
        await monitor.gateway.submit("m", [{"type": "meeting"}])
        for content, status in ((b"x" * 1001, 413), (chunks(), 413), (b"Ana: hello\nBo: hi", 200)):
            assert (await monitor.http.post("/api/meetings/m/upload", content=content)).status_code == status
    assert list(scratch.iterdir()) == []


@pytest.mark.parametrize("form", ["report.html", "transcript.csv", "alerts.csv", "transcript.vtt", "result.json"])
def test_a_links_export_holds_no_notes_or_votes(server, meeting_id, form):
    poll = [
        {"type": "poll", "poll": "p", "question": "A secret question", "options": ["yes", "no"]},
        {"type": "note", "text": "A secret note"},
    ]
    server.send(meeting_id, [*call(WELCOME), *poll])
    server.send(meeting_id, {"type": "end"})

    def export(token):
        return server.http.get(f"/api/meetings/{meeting_id}/export/{form}", headers=server.headers(token))

    assert "A secret" not in export(server.link(meeting_id, "view")).raise_for_status().text
    assert export(server.link(meeting_id, "vote")).status_code == 403
    assert export(None).text.count("A secret") == (2 if form == "result.json" else 0)
