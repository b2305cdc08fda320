import os
import re
import subprocess
from pathlib import Path

import httpx
import pytest

from monitor.events import End, MeetingInfo
from monitor.reading import read_file
from monitor.settings import Settings
from monitor_plugins.files.growing import GrowingFile, Replaced, follow
from tests.plugins.files.support import QUIRKS, SAMPLES
from tests.support import COMMAND, Server, eventually, run


class Writer:
    def __init__(self, folder: Path) -> None:
        self.path = folder / "live"
        self.problems: list[str] = []
        self.file = GrowingFile(self.path, folder, Settings(), self.problems.append)

    def append(self, data: bytes, quiet: bool = False) -> list:
        with self.path.open("ab") as file:
            file.write(data)
        return self.file.news(quiet)


@pytest.fixture
def writer(tmp_path: Path) -> Writer:
    return Writer(tmp_path)


@pytest.mark.parametrize(
    "path",
    [
        *(path for path in sorted(SAMPLES.iterdir()) if path.suffix in (".txt", ".vtt", ".srt", ".sbv")),
        SAMPLES / "whisper.json",
        QUIRKS / "13_vexa_drafts.jsonl",
    ],
    ids=lambda path: path.name,
)
def test_a_file_written_in_pieces_ends_up_as_if_read_whole(path: Path, writer: Writer) -> None:
    data = path.read_bytes()
    events = [event for at in range(0, len(data), 37) for event in writer.append(data[at : at + 37])]
    latest = {event.id: (event.speaker, event.text, event.start) for event in events + writer.append(b"", quiet=True)}
    assert list(latest.values()) == [(u.speaker, u.text, u.start) for u in read_file(path)[0].utterances]
    assert not writer.problems


def test_a_turn_that_grows_is_corrected_and_the_others_are_not_sent_again(writer: Writer) -> None:
    assert [u.text for u in writer.append(b"Ana: Hello.\nBo: We need\nAn")] == ["Hello.", "We need"]
    writer.path.write_bytes(b"")
    assert [(u.id, u.text, u.revision) for u in writer.append(b"Ana: Hello.\nBo: We need lamps.\n")] == [
        ("2", "We need lamps.", 1)
    ]


def test_a_bad_event_line_is_reported_and_the_rest_go_on(writer: Writer) -> None:
    assert [u.text for u in writer.append(b'{"text": "a"}\n{"text": 5}\n{"te', quiet=True)] == ["a"]
    assert [u.text for u in writer.append(b'xt": "b"}', quiet=True)] == ["b"]
    assert [u.text for u in writer.append(b'\n{oops\n{"text": "b"}\n')] == ["b"]
    assert [problem[:6] for problem in writer.problems] == ["line 2", "line 3", "line 4"]


@pytest.mark.parametrize(
    ("old", "new"), [(b"Ana: Hello.\nBo: Hi.\n", b"Cy: Other.\n"), (b'{"text": "Hello"}\n', b'{"text": "x"}\n')]
)
def test_another_meeting_in_the_same_file_does_not_overwrite_this_one(old: bytes, new: bytes, writer: Writer) -> None:
    writer.append(old)
    writer.path.unlink()
    with pytest.raises(Replaced):
        writer.append(new)


async def test_following_stops_at_the_end_event_and_flags_override_the_file(tmp_path: Path) -> None:
    (path := tmp_path / "live").write_text('{"type": "meeting", "title": "Theirs", "kind": "forum"}\n')
    events = follow(str(path), Settings(), MeetingInfo(title="Mine"), pytest.fail)
    assert [(info.title, info.kind) for info in (await anext(events), await anext(events))] == [
        ("Mine", "meeting"),
        ("Mine", "forum"),
    ]
    with path.open("a") as file:
        file.write('{"type": "end"}\n')
    assert {type(event) async for event in events} == {End}


def test_standard_input_reaches_its_own_server_before_it_closes() -> None:
    command = [*COMMAND, "follow", "-", "--meeting", "live", "--set", "model=none"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        url, token = re.search(r"(http://[^/]+).*token=([^&\s]+)", process.stdout.readline()).groups()
        print("Ana: We need lamps.\nBo: And shelves.", file=process.stdin, flush=True)
        with httpx.Client(base_url=url, headers={"Authorization": f"Bearer {token}"}, timeout=None) as client:
            said = eventually(lambda: client.get("/api/meetings/live").json()["utterances"][1:])
        assert [(u["speaker"], u["text"]) for u in said] == [("Bo", "And shelves.")]
        process.communicate()
    assert process.returncode == 0


def test_sends_to_a_running_server_and_fails_if_nothing_was_said(server: Server, meeting_id: str) -> None:
    arguments = ("follow", "-", "--url", server.url, "--meeting", meeting_id)
    environment = os.environ | {"MEETING_MONITOR_TOKEN": server.token}
    done = run(*arguments, input='{"text": "Hi"}\n{"text": 5}\n{"text": "Bye"}', env=environment)
    assert [u["text"] for u in server.result(meeting_id)["utterances"]] == ["Hi", "Bye"]
    assert "line 2: text" in done.stderr
    done = run(*arguments, input="", env=environment, check=False)
    assert (done.returncode, "no readable turns" in done.stderr) == (1, True)
