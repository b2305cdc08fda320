"""Each page's shell examples, typed into bash in order, in a copy of docs/examples and with only local hosts."""

import os
import re
import shutil
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from pathlib import Path

import httpx
import pytest

from monitor import Settings
from monitor.doctor import examine
from tests.plugins.forums.forum import Forum
from tests.plugins.mqtt.broker import Broker
from tests.plugins.speech.support import BUDGET, save, spoken
from tests.project.manual import PAGES, ROOT, blocks
from tests.support import DEMO, PATIENCE_SECONDS, Server, read_events

# These install, deploy or benchmark; and the plugin tutorial runs in a test of its own.
PAGES_NOT_RUN = re.compile(r"docs/(cluster|deploy|figures|plugins)\b")
COMMANDS_NOT_RUN = re.compile(
    r"""^make\ |tests\.bench
    |^cd\ docs/examples|^export\ MEETING_MONITOR_TOKEN=  # the test has done both
    |\ listen\b  # needs a microphone
    |speech\.model=  # downloads a model
    |\ train\ |overload\.model=  # need ten rated meetings
    |^mosquitto_  # needs Mosquitto's clients
    """,
    re.VERBOSE,
)
STAYS_UP = re.compile(r"meeting-monitor (serve|follow (?!- ))")
# What the text beside an example promises.
PRINTS = {
    "analyze call.vtt": "without “Verify”.",
    "replay call.vtt": "“calm down”",
    "replay standup.vtt": "drift:",
    "cohort calls/": "Dana Lee",
    "dry-run": "Flagged threads: 1 of 1",
    "follow -": "The meeting has ended.",
    "analyze standup.m4a": "Utterances: 1",
}


def commands_of(page):
    """A command goes on over indented lines."""
    commands = [command for code in blocks(page, "sh") for command in re.split(r"\n(?=\S)", code.strip())]
    return [command for command in commands if not COMMANDS_NOT_RUN.search(command)]


@pytest.fixture(scope="module")
def stand_ins(tmp_path_factory):
    """What takes the place of each host that the manual names."""
    info, *posts, _ = read_events(DEMO / "forum-thread.jsonl")
    with Forum() as forum, Broker(tmp_path_factory.mktemp("broker")) as broker:
        forum.start(1, info["anchor"], *(post["text"] for post in posts), title=info["title"])
        yield {"https://forum.example.org": forum.url, "--set mqtt.host=localhost": " ".join(broker.flags)}


@pytest.fixture(scope="module")
def environment(tmp_path_factory):
    folder = tmp_path_factory.mktemp("home")
    list(examine(Settings(data=folder / "data")))  # fetches the models, so that the examples can run offline
    (folder / ".curlrc").write_text("fail-with-body\nnoproxy = *\n")
    (folder / "my-recogniser").write_text("#!/bin/sh\necho 'Ana: Let us start with the budget.'\necho 'Ben: Yes.'\n")
    (folder / "my-recogniser").chmod(0o755)
    return os.environ | {
        "PATH": os.pathsep.join([str(folder), str(Path(sys.executable).parent), os.environ["PATH"]]),
        "PYTHONDONTWRITEBYTECODE": "",  # or every command compiles the source again
        "CURL_HOME": str(folder),
        "HF_HUB_OFFLINE": "1",
        "MEETING_MONITOR_TOKEN": Server.token,
        "MEETING_MONITOR_DATA": "default-data",
        "MEETING_MONITOR_PORT": "0",
    }


def localised(text, hosts):
    for named, local in hosts.items():
        text = text.replace(named, local)
    assert set(re.findall(r"\w+://[^/\s]+", text)) <= set(hosts.values()), f"a host has no stand-in: {text}"
    return re.sub(r"--(port|speed) \d+", r"--\1 0", text)


@contextmanager
def started(command, **where):
    """Yields the address of the dashboard. The command must stay up and well until the page is done."""
    with subprocess.Popen(["bash", "-c", f"exec {command.removesuffix('&')}"], stdout=subprocess.PIPE, **where) as one:
        try:
            link = re.match(r"Dashboard: (http://[\d.:]+)", one.stdout.readline())
            assert link, command
            yield link[1]
            headers = {"Authorization": f"Bearer {Server.token}"}
            plugins = httpx.get(f"{link[1]}/api/plugins", headers=headers, timeout=PATIENCE_SECONDS).json()
            assert [plugin for plugin in plugins if plugin["status"] == "failed"] == []
        finally:
            one.terminate()
    assert one.returncode == 0, command


@pytest.mark.parametrize("page", [page for page in PAGES if not PAGES_NOT_RUN.match(page) and commands_of(page)])
def test_a_pages_commands_run(page, tmp_path, environment, stand_ins):
    folder = shutil.copytree(ROOT / "docs" / "examples", tmp_path / "examples")
    where = {"cwd": folder, "env": environment, "encoding": "utf-8"}
    hosts = dict(stand_ins)
    for name, content in re.findall(r"^`([\w.]+)`:\n\n```\w*\n(.*?)^```", PAGES[page], re.MULTILINE | re.DOTALL):
        (folder / name).write_text(localised(content, hosts), encoding="utf-8")
    if "standup.m4a" in PAGES[page]:
        save(folder / "standup.m4a", spoken(BUDGET), "aac")

    with ExitStack() as running:
        for written in commands_of(page):
            command = localised(written, hosts)
            if STAYS_UP.match(command):
                hosts["http://127.0.0.1:8000"] = running.enter_context(started(command, **where))
                continue
            bash = ["bash", "-e", "-o", "pipefail", "-c", command]
            done = subprocess.run(bash, capture_output=True, timeout=PATIENCE_SECONDS, **where)
            assert done.returncode == 0, f"{command}\n{done.stdout}{done.stderr}"
            assert all(words in done.stdout for part, words in PRINTS.items() if part in command), done.stdout
