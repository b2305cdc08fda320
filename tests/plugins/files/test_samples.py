"""Every sample holds the same invented conversation; each quirk has an expected reading of its own."""

import gzip
import json
import shutil
import unicodedata
from collections.abc import Callable
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from monitor.errors import BadInput
from monitor.reading import read_file
from tests.plugins.files.support import QUIRKS, SAMPLES, offsets, read, said, starts

EXPECTED = json.loads((SAMPLES / "expected.json").read_bytes())
DEVIATIONS = json.loads((SAMPLES / "deviations.json").read_bytes())
PATHS = [path for path in sorted(SAMPLES.iterdir()) if path.name not in ("expected.json", "deviations.json")]
FILES = [path for path in PATHS if path.is_file()]
RESAVED: dict[str, Callable[[str], bytes]] = {
    "utf-16": lambda text: text.encode("utf-16"),
    "windows": lambda text: text.replace("\n", "\r\n").encode("cp1252"),
    "mac": lambda text: unicodedata.normalize("NFD", text).replace("\n", "\r").encode("utf-8-sig"),
    "trailing spaces": lambda text: text.replace("\n", " \n").encode(),
    "trimmed": lambda text: "\n".join(line.rstrip() for line in text.strip().split("\n")).encode(),
    "gzip": lambda text: gzip.compress(text.encode()),
}


def name(path: Path) -> str:
    return path.name


def assert_is_the_conversation(path: Path, deviation: dict) -> None:
    [recorded] = read_file(path)
    speakers = deviation.get("speakers", {})
    assert [(u.speaker, u.text) for u in recorded.utterances] == [
        (speakers.get(turn["speaker"], turn["speaker"]), turn["text"]) for turn in EXPECTED
    ]
    assert offsets(recorded.utterances) == deviation.get("starts", [turn["start"] for turn in EXPECTED])


@pytest.mark.parametrize("path", PATHS, ids=name)
def test_sample(path: Path) -> None:
    assert_is_the_conversation(path, DEVIATIONS.get(path.name, {}))


@pytest.mark.parametrize(
    "inner", ["convokit/utterances.jsonl", "slack_export/reading-room", "slack_export/reading-room/2026-03-10.json"]
)
def test_part_of_a_folder(inner: str) -> None:
    assert_is_the_conversation(SAMPLES / inner, {})


@pytest.mark.parametrize("folder", ["convokit", "slack_export"])
def test_zipped_folder(folder: str, tmp_path: Path) -> None:
    assert_is_the_conversation(Path(shutil.make_archive(str(tmp_path / "flat"), "zip", SAMPLES / folder)), {})
    assert_is_the_conversation(Path(shutil.make_archive(str(tmp_path / "nested"), "zip", SAMPLES, folder)), {})


@pytest.mark.parametrize("path", [path for path in sorted(QUIRKS.iterdir()) if "expected" not in path.name], ids=name)
def test_quirk(path: Path) -> None:
    expected = json.loads(path.with_suffix(".expected.json").read_bytes())
    [recorded] = read_file(path)
    assert [{"speaker": u.speaker, "text": " ".join(u.text.split())} for u in recorded.utterances] == expected


@pytest.mark.parametrize("path", [path for path in FILES if path.suffix != ".docx"], ids=name)
def test_saving_another_way_and_under_another_name_changes_nothing(path: Path) -> None:
    expected = said(path.read_bytes()), starts(path.read_bytes())
    for way, save in RESAVED.items():
        data = save(path.read_text("utf-8"))
        assert (said(data), starts(data)) == expected, way


@settings(max_examples=150, deadline=None)
@given(
    st.sampled_from([*FILES, QUIRKS / "13_vexa_drafts.jsonl", SAMPLES / "convokit/utterances.jsonl"]),
    st.floats(0, 1),
    st.integers(0, 5000),
    st.sampled_from([b"", b"\n", b"9", b":", b"null", b"[]", b'"', b"<", b"-", b"\xff"]),
)
def test_a_damaged_file_is_read_or_refused_but_crashes_no_reader(path: Path, at: float, cut: int, put: bytes) -> None:
    data = path.read_bytes()
    position = int(at * len(data))
    try:
        assert read(data[:position] + put + data[position + cut :])[0].utterances
    except BadInput as error:
        assert "the reader" not in str(error)
