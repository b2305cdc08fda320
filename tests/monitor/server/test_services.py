"""Third-party plugins, sound and broken, found through entry points by a real server."""

from tests.support import Server, eventually

PLUGINS = """
from monitor.plugin import Sink, Source

class Greeter(Source):
    name = "greeter"
    async def run(self):
        await self.gateway.submit("greeted", [{"id": "1", "text": "Hello"}])

class Echo(Sink):
    name = "echo"
    async def deliver(self, meeting, update):
        if meeting == "greeted":
            await self.gateway.submit("echoed", [{"text": row["text"]} for row in update.utterances])

class Crash(Source):
    name = "crash"
    async def run(self):
        raise OSError("no signal")

class Clog(Sink):
    name = "clog"
    async def deliver(self, meeting, update):
        raise OSError("blocked")
"""
ENTRY_POINTS = """
[meeting_monitor.sources]
greeter = third_party:Greeter
crash = third_party:Crash
[meeting_monitor.sinks]
echo = third_party:Echo
clog = third_party:Clog
[meeting_monitor.analyzers]
absent = no_such_module:Absent
"""


def test_plugins_run_and_those_that_raise_are_isolated_and_shown(tmp_path):
    (tmp_path / "third_party.py").write_text(PLUGINS)
    (tmp_path / "third_party-1.dist-info").mkdir()
    (tmp_path / "third_party-1.dist-info" / "METADATA").write_text("Name: third-party\nVersion: 1\n")
    (tmp_path / "third_party-1.dist-info" / "entry_points.txt").write_text(ENTRY_POINTS)
    with Server(tmp_path / "data", "--set", "model=none", env={"PYTHONPATH": str(tmp_path)}) as server:
        eventually(lambda: server.http.get("/api/meetings/echoed").is_success)
        result = server.result("echoed")
        failed = {one["name"]: one["reason"] for one in server.http.get("/api/plugins").json() if one["reason"]}
    assert [row["text"] for row in result["utterances"]] == ["Hello"]
    assert result["analyzers"]["absent"]["status"] == "failed"
    assert failed == {
        "absent": "ModuleNotFoundError: No module named 'no_such_module'",
        "crash": "OSError: no signal",
        "clog": "OSError: blocked",
    }
