import json
import os
import re
import subprocess
import sys

import httpx
from huggingface_hub.constants import HF_HOME

from tests.support import COMMAND, DEMO, run

NO_MODEL = ("--set", "model=none")


def test_the_demo_conversations_raise_the_three_alerts():
    results = [json.loads(line) for line in run("analyze", "--json", *sorted(DEMO.glob("*.jsonl"))).stdout.splitlines()]
    alerts = {result["meeting"]["kind"]: result["alerts"] for result in results}
    assert [alert["kind"] for alert in alerts["meeting"] if alert["severity"] != "info"] == ["drift", "overload"]
    assert [alert["kind"] for alert in alerts["forum"]] == ["drift"]
    assert "adherence" in [alert["analyzer"] for alert in alerts["coaching"]]
    assert not [name for result in results for name, one in result["analyzers"].items() if one["status"] == "failed"]


def test_bad_files_are_named_and_the_good_one_is_still_analysed(tmp_path):
    files = {"empty": b"", "binary": bytes(range(256)) * 4, "broken": b'{"text": "a"}\n{"text": 5}\n'}
    for name, content in {**files, "good": b"Ana: Hello there.\nBen: Good morning.\n"}.items():
        (tmp_path / name).write_bytes(content)
    done = run("analyze", *files, "absent", "good", "--json", *NO_MODEL, cwd=tmp_path, check=False)
    assert (done.returncode, json.loads(done.stdout)["source"]) == (1, "good")
    errors = done.stderr.splitlines()
    assert [error.split(": ")[1] for error in errors] == [*files, "absent"]
    assert re.search("line 2.*text", errors[2])


def test_readable_output_from_standard_input_with_a_typed_agenda():
    text = "Ana: Let us go through the budget.\nBen: The budget is fine.\n"
    output = run("analyze", "-", "--agenda", "Budget; Hiring", "--title", "Weekly\x1b[2J", *NO_MODEL, input=text).stdout
    assert "Utterances: 2, speakers: 2" in output
    assert "This meeting has no script." in output
    assert "Weekly" in output
    assert "\x1b" not in output


def test_a_mistyped_agenda_file_is_not_taken_for_an_agenda():
    done = run("analyze", DEMO / "forum-thread.jsonl", "--agenda", "agneda.md", check=False)
    assert "agneda.md: No such file" in done.stderr


def test_an_error_cannot_steer_the_terminal(tmp_path):
    table = tmp_path / "answers.csv"
    table.write_text("member,question,prior,posterior\nAna,1,\x1b]0;hi\x07,0.5\n")
    assert '"]0;hi" is not a number' in run("influence", table, check=False).stderr


def test_replay_serves_by_itself_and_prints_alerts():
    output = run("replay", DEMO / "launch-planning.jsonl", "--speed", 0).stdout
    assert re.search(r"Dashboard: http://127.0.0.1:\d+/#meeting=launch-planning", output)
    assert "drift" in output


def test_serve_makes_a_token_binds_to_loopback_and_keeps_its_folder_and_port(tmp_path):
    arguments = ["serve", "--port", "0", "--data", str(tmp_path / "data"), *NO_MODEL]
    with subprocess.Popen([*COMMAND, *arguments], stdout=subprocess.PIPE, text=True) as server:
        try:
            url, port, token = re.search(r"(http://127.0.0.1:(\d+))/#token=(\S+)", server.stdout.readline()).groups()
            assert (
                httpx.get(f"{url}/api/meetings", headers={"Authorization": f"Bearer {token}"}, timeout=60).json() == []
            )
            assert "Another server" in run(*arguments, check=False).stderr
            assert "another --port" in run("serve", "--port", port, "--data", tmp_path / "other", check=False).stderr
        finally:
            server.terminate()
    assert server.returncode == 0


def test_help_loads_nothing_heavy():
    code = "import sys; from monitor.cli import build_app; build_app(); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert not {"numpy", "pydantic", "fastapi", "sqlalchemy", "httpx"} & set(loaded)


def test_the_models_runtime_keeps_no_telemetry(tmp_path):
    environment = {name: value for name, value in os.environ.items() if name != "ORT_DISABLE_TELEMETRY"}
    environment |= {"HOME": str(tmp_path), "XDG_CACHE_HOME": str(tmp_path), "HF_HOME": HF_HOME}
    run("analyze", DEMO / "forum-thread.jsonl", env=environment)
    assert list(tmp_path.rglob("Microsoft")) == []


def test_a_server_loads_no_library_that_only_reports_need(tmp_path):
    code = (
        "import asyncio, sys; from monitor import Settings; from monitor.server import running\n"
        "async def main():\n"
        "    async with running(Settings(model='none', port=0, data=sys.argv[1])): print(*sys.modules)\n"
        "asyncio.run(main())"
    )
    loaded = subprocess.check_output([sys.executable, "-c", code, tmp_path], text=True).split()
    assert not {"sklearn", "scipy.stats", "faster_whisper", "ray"} & set(loaded)
