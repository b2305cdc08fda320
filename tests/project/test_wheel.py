import os
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import httpx

from tests.support import COMMAND

ROOT = Path(__file__).parents[2]


def test_the_wheel_runs_the_demo_outside_the_checkout(tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", tmp_path]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
    assert {path.name for path in (tmp_path / "site").iterdir() if path.suffix != ".dist-info"} == {
        "monitor",
        "monitor_plugins",
    }

    outside = {"cwd": tmp_path, "env": {**os.environ, "PYTHONPATH": str(tmp_path / "site")}, "text": True}
    where = subprocess.check_output([sys.executable, "-c", "import monitor; print(monitor.__file__)"], **outside)
    assert where.startswith(str(tmp_path))
    with subprocess.Popen([*COMMAND, "demo", "--port", "0", "--speed", "0"], stdout=subprocess.PIPE, **outside) as demo:
        try:
            url, token = re.search(r"(http://[\d.:]+)/#token=(\S+)", demo.stdout.readline()).groups()
            assert any("have ended" in line for line in demo.stdout)
            with httpx.Client(base_url=url, headers={"Authorization": f"Bearer {token}"}, timeout=60) as http:
                assert [meeting["alerts"] > 0 for meeting in http.get("/api/meetings").json()] == [True] * 3
                assert "failed" not in [plugin["status"] for plugin in http.get("/api/plugins").json()]
                assert all(http.get(path).is_success for path in ("/", "/static/app.js"))
        finally:
            demo.terminate()
