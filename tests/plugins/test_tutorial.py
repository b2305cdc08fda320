"""The tutorial's plugin, taken from the page, installed into a folder of its own and run."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support import Server, eventually, run

PAGE = (Path(__file__).parents[2] / "docs" / "plugins.md").read_text(encoding="utf-8")


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("monitor-jargon")
    for name, content in re.findall(r"^`([\w.]+)`:\n\n```\w*\n(.*?)^```", PAGE, re.MULTILINE | re.DOTALL):
        (folder / name).write_text(content, encoding="utf-8")
    return folder


@pytest.fixture(scope="module")
def installed(project, tmp_path_factory):
    """The environment in which the plugin is installed."""
    site = tmp_path_factory.mktemp("site")
    offline = ["--no-index", "--no-deps", "--no-build-isolation", "--disable-pip-version-check"]
    subprocess.run([sys.executable, "-m", "pip", "install", *offline, "--target", site, project], check=True)
    return {"PYTHONPATH": str(site), "MEETING_MONITOR_MODEL": "none"}


def test_its_analyzer_gives_what_the_page_shows(project, installed):
    shown = run("analyze", project / "talk.txt", env=os.environ | installed).stdout
    lines = re.search(r"Among the output:\n\n```\n(.*?)```", PAGE, re.DOTALL)[1].splitlines()
    assert lines and all(line.strip() in shown for line in lines)


def test_it_passes_the_contract(project, installed):
    subprocess.run([sys.executable, "-m", "pytest", "-q"], cwd=project, env=os.environ | installed, check=True)


def test_its_sink_runs_in_the_server(tmp_path, installed):
    log = tmp_path / "alerts.jsonl"
    with Server(tmp_path / "data", "--set", f"alert_log.path={log}", env=installed) as server:
        server.send("m1", [{"text": "Synergy!"}, {"text": "More synergy."}])
        assert json.loads(eventually(lambda: log.exists() and log.read_text()))["kind"] == "jargon"
