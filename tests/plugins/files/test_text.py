"""Plain transcripts, Meet, Otter, Teams' Word file and Zoom's saved captions."""

from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from monitor.errors import BadInput
from monitor.reading import read_file
from monitor.settings import Settings
from tests.plugins.files.support import said, starts, utterances, word_file

DIALOGUE = [("Ana Ruiz", "Two things: lamps and shelves."), ("Bo", "Fine by 8:30")]


@pytest.mark.parametrize(
    ("layout", "times"),
    [
        ("Ana Ruiz: {}\nBo: {}", [None, None]),
        ("Weekly call\nDate: 10 March\nAttendees: Ana, Bo\n\nAna Ruiz:\n{}\n\nBo:{}", [None, None]),
        ("- **Ana Ruiz:** {}\n- **Bo**: {}", [None, None]),
        ("[00:00:05] Ana Ruiz: {}\n[00:01:05] Bo: {}", [5, 65]),
        ("0:05 - Ana Ruiz: {}\n1:05 - Bo: {}", [5, 65]),
        ("Ana Ruiz (00:05):\n{}\n\nBo (01:05): {}", [5, 65]),
        ("Ana Ruiz: [00:00:05] {}\nBo: [00:01:05] {}", [5, 65]),
        ("[11:59 PM] Ana Ruiz: {}\n[12:01 AM] Bo: {}", [0, 120]),
        ("2026-03-10 09:30:00 Ana Ruiz: {}\n2026-03-10T09:30:07Z Bo: {}", [0, 7]),
        ("Ana Ruiz  0:05\n{}\n\nBo  1:00:05\n{}", [5, 3605]),
        ("Call\n10 March 2026, 09:30am\n**Ana Ruiz** 0:05\n{}\n**Bo** 0:09\n{}\nBo stopped transcription", [5, 9]),
        ("Ana Ruiz   0 minutes 5 seconds\n{}\nBo   1 hour 1 minute\n{}", [5, 3660]),
        ("Call\n09:30am\nAna Ruiz   0:05\n{}\nCy Dunn left the meeting\nBo   0:09\n{}", [5, 9]),
        ("Bo: to order lamps\nCall - Transcript\n00:00:05\nAna Ruiz: {}\nBo: {}", [5, None]),
        ("[Ana Ruiz] 23:59:58\n{}\n\n[Bo] 00:00:03\n{}", [0, 5]),
        ("[Ana Ruiz] 00:10:00\n{}\n\n[Bo] 00:10:00\n{}", [0, 0]),
        ("## A: B \\- Transcript\n### 00:00:05 {{#00:00:05}}\n**Ana Ruiz:** {}  \n**Bo:** {}", [5, None]),
        ("00:00:05\nAna Ruiz: {}\nBo: {}\nTranskription nach 00:01:00 beendet\nVom Computer erstellt.", [5, None]),
        ("Attendees\nAna Ruiz, Bo\nAna Ruiz: {}\n00:05:00\nBo: {}\nMeeting ended after 00:06:00 👋", [None, 300]),
        (
            "Bo hat die Transkription gestartet\nAna Ruiz   0:05\n{}\nBo   0:09\n{}\nBo hat die Transkription beendet",
            [5, 9],
        ),
    ],
)
def test_layouts(layout: str, times: list[float | None]) -> None:
    text = layout.format(*(words for _, words in DIALOGUE))
    for content in (text, word_file(text.split("\n"))):
        assert (said(content), starts(content)) == (DIALOGUE, times)


def test_wrapped_lines_continue_the_turn() -> None:
    text = "Ana: We open late, and\n10:30 is too early.\nNote: bring keys.\nBo: Fine.\nAna: Good."
    assert said(text) == [
        ("Ana", "We open late, and 10:30 is too early. Note: bring keys."),
        ("Bo", "Fine."),
        ("Ana", "Good."),
    ]


def test_talk_before_the_first_lone_time_is_kept() -> None:
    text = "Ana: We open\nlate\n00:05:00\nBo: Fine.\nAna: Good."
    assert said(text) == [("Ana", "We open late"), ("Bo", "Fine."), ("Ana", "Good.")]


def test_speech_that_lists_column_names_is_no_table() -> None:
    assert said("Ana: Give your, name, role, message\nBo: Fine.")[0] == ("Ana", "Give your, name, role, message")


def test_timed_lines_need_no_names() -> None:
    [first, second] = utterances("[00:00.000 --> 00:04.500]  Hello all.\n[00:04.500 --> 00:06.000]  Let us begin.")
    assert (first.speaker, first.text, first.end, second.start) == (None, "Hello all.", 4.5, 4.5)


def test_otter_heading_may_be_a_time_alone() -> None:
    assert said("0:00  \nHello.\n\nSpeaker 1  0:04  \nHi.\n\n0:09  \nWell.") == [
        (None, "Hello."),
        ("Speaker 1", "Hi."),
        (None, "Well."),
    ]
    assert starts("0:00  \nHello.\n\n0:09  \nWell.\n\nTranscribed by https://otter.ai") == [0, 9]


def test_zoom_captions_of_a_word_each_are_joined() -> None:
    text = "[Ana] 09:30:01\nSo\n\n[Ana] 09:30:01\nlamps.\n\n[Bo] 09:30:00\nGo on.\n\n[Ana] 09:30:20\nAnd shelves.\n"
    assert said(text) == [("Bo", "Go on."), ("Ana", "So lamps."), ("Ana", "And shelves.")]
    assert starts(text) == [0, 1, 20]


def test_two_fields_are_hours_and_minutes_if_nobody_could_talk_that_fast() -> None:
    assert starts(f"[9:30] Ana: {'word ' * 60}\n[9:32] Bo: Yes.") == [0, 120]


def test_text_without_names_or_times_is_read_only_on_request(tmp_path: Path) -> None:
    (path := tmp_path / "words.txt").write_text("Hello all.\nLet us begin.\n")
    with pytest.raises(BadInput, match="unnamed = true"):
        read_file(path)
    [recorded] = read_file(path, Settings(plain={"unnamed": True}))
    assert [(u.speaker, u.text) for u in recorded.utterances] == [(None, "Hello all."), (None, "Let us begin.")]


@pytest.mark.parametrize("text", ["00:00:00\n\n00:01:00\n", "Ana  0:00\n\nBo  0:05\n", "Ana:\nBo:\n"])
def test_times_or_names_without_words_are_an_error(text: str) -> None:
    with pytest.raises(BadInput, match="no readable turns"):
        said(text)


WORDS = st.sampled_from(["lamps", "at", "8:30", "Note:", "yes,", "no;", "text", "name", "#1", "2", "(so)", "a*b"])


@given(st.lists(st.tuples(st.sampled_from(["Ana", "bo", "Dr. Li (host)"]), st.lists(WORDS, min_size=1)), min_size=1))
def test_any_dialogue_reads_back_as_written(turns: list[tuple[str, list[str]]]) -> None:
    dialogue = [(speaker, " ".join(["so", *words])) for speaker, words in turns]
    assert said("\n".join(f"{speaker}: {text}" for speaker, text in dialogue)) == dialogue
