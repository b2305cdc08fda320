import json

import av
import pytest

from monitor.errors import BadInput
from monitor.reading import read_file
from monitor_plugins.speech.media import media_format, read_pcm
from tests.plugins.speech.support import BUDGET, WEATHER, save, seconds_of, silence, spoken, words
from tests.support import run

FORMATS = [
    ("wav", "pcm_s24le", 44_100, "stereo"),
    ("mp3", "mp3", 22_050, "mono"),
    ("m4a", "aac", 48_000, "stereo"),
    ("mp4", "aac", 48_000, "5.1"),
    ("flac", "flac", 16_000, "mono"),
    ("ogg", "libopus", 48_000, "mono"),
    ("webm", "libopus", 48_000, "stereo"),
]


@pytest.mark.parametrize(("suffix", "codec", "rate", "layout"), FORMATS)
def test_each_format_is_read_whatever_its_name(tmp_path, suffix, codec, rate, layout):
    path = save(tmp_path / f"a.{suffix}", silence(1) + spoken(BUDGET), codec, rate, layout).rename(tmp_path / "a.txt")
    shares = []
    (recorded,) = read_file(path, progress=shares.append)
    (utterance,) = recorded.utterances
    assert words(utterance.text) == words(BUDGET)
    assert utterance.start == pytest.approx(1, abs=0.2)
    assert len(shares) > 2 and shares[-1] == 1


def test_analyze_takes_a_recording_that_ends_in_mid_speech(tmp_path):
    path = save(tmp_path / "talk.wav", spoken(BUDGET) + spoken(WEATHER)[: -len(silence(0.85))])
    result = json.loads(run("analyze", path, "--json", "--agenda", "Budget for next year").stdout)
    assert [words(row["text"]) for row in result["utterances"]] == [words(BUDGET), words(WEATHER)]
    assert result["analyzers"]["participation"]["status"] == "abstains"


def test_a_recording_may_change_its_rate_on_the_way(tmp_path):
    path = tmp_path / "joined.mp3"
    for rate in (22_050, 44_100):
        with path.open("ab") as file:
            file.write(save(tmp_path / "part.mp3", spoken(BUDGET), "mp3", rate).read_bytes())
    assert seconds_of(b"".join(read_pcm(path))) == pytest.approx(2 * seconds_of(spoken(BUDGET)), abs=0.3)


def test_tags_need_not_be_utf_8(tmp_path):
    path = save(tmp_path / "tagged.wav", spoken(BUDGET))
    clean, whole = b"".join(read_pcm(path)), path.read_bytes()
    assert b"Lavf" in whole
    path.write_bytes(whole.replace(b"Lavf", "Café".encode("cp1252")))
    assert b"".join(read_pcm(path)) == clean


def test_a_fault_in_decoding_is_not_blamed_on_the_file_alone(tmp_path, monkeypatch):
    path = save(tmp_path / "talk.wav", spoken(BUDGET))
    monkeypatch.delattr(av, "open")
    with pytest.raises(BadInput, match="the reader speech failed: AttributeError"):
        read_file(path)


def test_a_file_that_cannot_be_transcribed_says_why(tmp_path):
    save(tmp_path / "quiet.wav", silence(2))
    whole = save(tmp_path / "whole.m4a", spoken(BUDGET), "aac").read_bytes()
    (tmp_path / "cut.m4a").write_bytes(whole[: len(whole) // 2])
    with av.open(str(tmp_path / "film.mp4"), "w") as film:
        stream = film.add_stream("mpeg4", rate=1, width=16, height=16)
        film.mux([*stream.encode(av.VideoFrame(16, 16, "yuv420p")), *stream.encode(None)])
    for name, cause in {"quiet.wav": "no speech", "cut.m4a": "cut short", "film.mp4": "no sound track"}.items():
        with pytest.raises(BadInput, match=f"{name}: .*{cause}"):
            read_file(tmp_path / name)


@pytest.mark.parametrize("text", ["ID3: hello", "RIFF: hello there", "#EXTM3U\nother.wav", "ffconcat version 1.0"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_text_and_playlists_are_not_recordings(text, encoding):
    assert media_format(text.encode(encoding)) is None
