import json
import ssl
import subprocess
import threading

import httpx
import pytest
from websockets.asyncio.client import connect as connect_async
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from monitor import Settings
from monitor.server import running
from monitor.server.logs import JsonLines
from tests.monitor.toys import Pets, talk, toy_meeting
from tests.support import DEMO, Server, eventually, read_events, run

NO_MODEL = ("--set", "model=none")


def test_a_strange_host_or_origin_is_refused(server):
    for headers in ({"Host": "rebound.example"}, {"Origin": "http://elsewhere.example"}, {"Origin": "null"}):
        assert server.http.get("/api/meetings", headers=headers).status_code == 403
    assert server.http.get("/api/meetings", headers={"Origin": server.url}).is_success
    with pytest.raises(InvalidStatus, match="403"):
        connect(server.socket_url("m"), additional_headers=server.headers(), origin="http://elsewhere.example").close()


def test_answers_carry_a_content_policy_and_transcripts_are_not_cached(server):
    assert "unsafe-eval" not in server.http.get("/").headers["content-security-policy"]
    headers = server.http.get("/api/meetings").headers
    assert (headers["cache-control"], headers["x-content-type-options"]) == ("no-store", "nosniff")


def test_a_large_body_is_refused_before_it_is_read_whole(server):
    response = httpx.post(
        f"{server.url}/api/tokens", content=b" " * 3 * 2**20, headers={"Content-Type": "application/json"}
    )
    assert response.status_code == 413


def test_metrics_count_alerts_refusals_and_lag(server, meeting_id):
    server.send(meeting_id, read_events(DEMO / "launch-planning.jsonl"))
    server.post(meeting_id, {"text": 5})
    text = server.http.get("/metrics").text
    for name in ('alerts_total{kind="drift"}', 'refusals_total{status="422"}', "lag_seconds_count", "queue_depth"):
        assert f"meeting_monitor_{name} " in text
    assert meeting_id not in text
    assert httpx.get(f"{server.url}/readyz").is_success


def test_a_link_past_its_rate_is_told_to_retry(server, meeting_id):
    server.send(meeting_id, talk("work"))
    link = server.link(meeting_id, "contribute", "Ana")
    burst = [{"text": "draft", "final": False}] * 600
    assert server.post(meeting_id, burst * 2, link).status_code == 413
    refused = [server.post(meeting_id, burst, link) for _ in range(3)][-1]
    assert (refused.status_code, refused.headers["retry-after"]) == (429, "1")
    server.send(meeting_id, {"text": "others go on"})


def test_logs_leave_out_what_an_exception_quotes(caplog):
    toy_meeting(type("Broken", (Pets,), {"hear": lambda self, turn: {}[turn.text.raw]})).say("confidential")
    line = JsonLines().format(caplog.records[0])
    assert json.loads(line)["error"] == "KeyError"
    assert "confidential" not in line


async def test_tls_a_proxys_name_another_origin_and_the_connection_limit(tmp_path):
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    make = [
        "openssl",
        "req",
        "-x509",
        "-newkey",
        "rsa:2048",
        "-nodes",
        "-subj",
        "/CN=test",
        "-addext",
        "subjectAltName=IP:127.0.0.1",
    ]
    subprocess.run([*make, "-keyout", key, "-out", certificate], check=True, capture_output=True)  # noqa: ASYNC221
    settings = Settings(
        model="none",
        port=0,
        data=tmp_path / "data",
        tls_certificate=certificate,
        tls_key=key,
        allowed_hosts=["Monitor.example"],
        allowed_origins=["https://app.example"],
        limits={"connections": 1},
    )
    trust = ssl.create_default_context(cafile=certificate)
    async with running(settings) as server:
        headers = {"Authorization": f"Bearer {server.token}"}
        async with httpx.AsyncClient(base_url=server.url, verify=trust, headers=headers, timeout=60) as http:
            response = await http.get(
                "/api/meetings", headers={"Host": "monitor.example", "Origin": "https://app.example"}
            )
            assert (response.json(), response.headers["access-control-allow-origin"]) == ([], "https://app.example")
            address = f"{server.url.replace('https', 'wss')}/ws/meetings/m"
            async with connect_async(address, ssl=trust, additional_headers=headers):
                assert (await http.get("/api/meetings")).status_code == 503


async def test_generated_tokens_outlive_a_restart_until_one_is_chosen(tmp_path):
    statuses, tokens = [], []
    for chosen in (None, None, "chosen"):
        async with running(Settings(model="none", port=0, data=tmp_path, token=chosen)) as server:
            tokens.append(server.token)
            async with httpx.AsyncClient(headers={"Authorization": f"Bearer {tokens[0]}"}, timeout=60) as http:
                statuses.append((await http.get(f"{server.url}/api/meetings")).status_code)
    assert statuses == [200, 200, 401]


def test_shutdown_finishes_the_work_that_it_has_taken_on(tmp_path):
    events, answers = talk(*["Let us go through the budget again"] * 1500), []
    with Server(tmp_path, *NO_MODEL) as server:
        url = f"{server.url}/api/meetings/m/events"
        sender = threading.Thread(
            target=lambda: answers.append(httpx.post(url, json=events, headers=server.headers(), timeout=120))
        )
        sender.start()
        eventually(lambda: answers or "meeting_monitor_queue_depth 1" in server.http.get("/metrics").text)
        server.stop()
        sender.join()
        assert (answers[0].status_code, server.process.returncode) == (200, 0)
        assert len(server.start().result("m")["utterances"]) == len(events)


def test_backup_and_restore_while_running(server, meeting_id, tmp_path):
    backup, other = tmp_path / "backup.sqlite3", f"{meeting_id}-other"
    server.send(meeting_id, read_events(DEMO / "launch-planning.jsonl"))
    server.send(other, talk("before"))
    before, link = server.result(meeting_id), server.link(meeting_id, "view")
    run("backup", backup, "--data", server.data)
    assert backup.stat().st_mode & 0o077 == 0
    assert "File exists" in run("backup", backup, "--data", server.data, check=False).stderr

    server.http.delete(f"/api/meetings/{meeting_id}").raise_for_status()
    server.send(other, talk("after", first=1))
    assert "Meetings restored: 1." in run("restore", backup, "--data", server.data).stdout
    assert server.result(meeting_id) == before
    assert len(server.result(other)["utterances"]) == 2

    run("restore", backup, "--data", tmp_path / "new")
    with Server(tmp_path / "new") as elsewhere:
        assert elsewhere.result(meeting_id) == before
        assert elsewhere.result(meeting_id, link)["utterances"] == before["utterances"]
    assert "not a whole backup" in run("restore", __file__, "--data", tmp_path / "new", check=False).stderr


def test_doctor_names_what_is_wrong(tmp_path):
    done = run("doctor", "--data", tmp_path, "--set", f"model={tmp_path}", "--set", "speech.enabled=false", check=False)
    assert done.returncode == 1
    assert "FAILED  language model: The model folder" in done.stdout
    assert "ok      store:" in done.stdout
