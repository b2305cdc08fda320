"""The Dockerfile's step that trims the libraries, run on links to those that are installed here."""

import os
import re
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

from tests.deploy.stack import DEPLOY
from tests.support import DEMO, Server, read_events

ONLY_FOR_DEVELOPERS = shutil.ignore_patterns("ray", "mypy", "playwright")


def trim(root, speech):
    installed = Path(sysconfig.get_path("purelib"))
    libraries = root / "lib/python3/site-packages"
    shutil.copytree(installed, libraries, copy_function=os.symlink, ignore=ONLY_FOR_DEVELOPERS)
    step = re.search(r"^RUN (cd /opt/.*?)\n\n", (DEPLOY / "Dockerfile").read_text(), re.MULTILINE | re.DOTALL)[1]
    subprocess.run(step.replace("/opt/meeting-monitor", str(root)), shell=True, check=True, env={"SPEECH": speech})
    return libraries


def test_the_smallest_image_still_analyses_text_and_serves_charts(tmp_path, monkeypatch):
    libraries = trim(tmp_path / "image", speech="no")
    assert not [*libraries.glob("av.libs"), *libraries.glob("plotly/graph_objs")]
    monkeypatch.setattr("tests.support.COMMAND", [sys.executable, "-S", "-m", "monitor"])  # -S: no other libraries
    path = os.pathsep.join(map(str, (libraries, DEPLOY.parent, DEPLOY.parent / "plugins")))
    with Server(tmp_path / "data", env={"PYTHONPATH": path}) as server:
        server.send("m", read_events(DEMO / "launch-planning.jsonl"))
        assert "drift" in {alert["kind"] for alert in server.result("m")["alerts"]}
        assert server.http.get("/plotly.js").is_success
        assert server.http.get("/api/meetings/m/export/report.html").is_success
        plugins = server.http.get("/api/plugins").json()
    assert [row for row in plugins if row["status"] == "failed" or row["name"] == "speech"] == []
