"""The units: checked by systemd's own tool, and their commands run outside systemd."""

import shlex
import subprocess
import sys
from pathlib import Path

import httpx
import pytest

from tests.deploy.stack import DEPLOY, copy_changed, free_port, listening
from tests.support import PATIENCE_SECONDS

UNIT = "meeting-monitor.service"


@pytest.fixture
def install(tmp_path):
    def install(name=UNIT, drop_in=None):
        changes = {
            "/opt/meeting-monitor/bin": str(Path(sys.executable).parent),
            "/opt/meeting-monitor/cluster": str(DEPLOY / "cluster"),
            "/var/lib/meeting-monitor": str(tmp_path / "data"),
            "/var/cache/meeting-monitor": str(tmp_path / "cache"),
        }
        copy_changed(DEPLOY / UNIT, tmp_path / name, changes)
        if drop_in:
            (tmp_path / f"{name}.d").mkdir()
            copy_changed(DEPLOY / "cluster" / drop_in, tmp_path / f"{name}.d" / drop_in, changes)
        return tmp_path / name

    return install


def words_of(unit, key):
    (line,) = [line for line in unit.read_text().splitlines() if line.startswith(f"{key}=")]
    return shlex.split(line.partition("=")[2].replace("$$", "$"))


@pytest.mark.parametrize(
    "drop_ins",
    [{UNIT: None}, {UNIT: "gateway.conf", "meeting-monitor-ray.service": "ray.conf"}],
    ids=["one", "cluster"],
)
def test_systemd_accepts_the_units_and_rates_them_confined(install, drop_ins):
    units = [install(name, drop_in) for name, drop_in in drop_ins.items()]
    verified = subprocess.run(["systemd-analyze", "verify", *units], capture_output=True, text=True)
    assert verified.returncode == 0, verified.stderr
    assert "meeting-monitor" not in verified.stderr  # a misspelt key is only a warning
    subprocess.run(["systemd-analyze", "security", "--offline=true", "--threshold=20", *units], check=True)


def test_the_unit_needs_a_token(install):
    check = words_of(install(), "ExecStartPre")
    assert subprocess.run(check, env={"MEETING_MONITOR_TOKEN": "chosen"}).returncode == 0
    assert subprocess.run(check, env={"MEETING_MONITOR_TOKEN": ""}).returncode != 0


def test_the_units_command_serves_logs_no_token_and_stops_cleanly(install, tmp_path):
    unit, port, log = install(), free_port(), tmp_path / "journal"
    env = dict(word.split("=") for word in words_of(unit, "Environment"))
    env |= {"MEETING_MONITOR_TOKEN": "chosen", "MEETING_MONITOR_PORT": str(port), "MEETING_MONITOR_MODEL": "none"}
    with listening(words_of(unit, "ExecStart"), port, log, env) as process:
        httpx.get(f"http://127.0.0.1:{port}/readyz", timeout=PATIENCE_SECONDS).raise_for_status()
    assert process.returncode == 0
    assert str(tmp_path / "data") in log.read_text()
    assert "chosen" not in log.read_text()
