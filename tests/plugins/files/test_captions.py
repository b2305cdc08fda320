import pytest

from monitor.errors import BadInput
from tests.plugins.files.support import said, utterances, word_file


def vtt(*cues: tuple[int, int, str]) -> str:
    def stamp(seconds: int) -> str:
        return f"{seconds // 60:02}:{seconds % 60:02}.000"

    return "WEBVTT\n\n" + "".join(f"{stamp(start)} --> {stamp(end)}\n{text}\n\n" for start, end, text in cues)


def test_close_cues_of_one_speaker_become_one_turn() -> None:
    text = vtt((0, 2, "Ana: We need"), (3, 5, "Ana: more lamps."), (9, 10, "Ana: Anyone?"), (10, 11, "Bo: Yes."))
    assert [(u.text, u.start, u.end) for u in utterances(text)] == [
        ("We need more lamps.", 0, 5),
        ("Anyone?", 9, 10),
        ("Yes.", 10, 11),
    ]


def test_a_monologue_stays_in_pieces() -> None:
    turns = utterances(vtt(*((start, start + 5, "<v Room>and so on</v>") for start in range(0, 90, 5))))
    assert [(u.start, u.end) for u in turns] == [(0, 30), (30, 60), (60, 90)]


def test_unpadded_times_give_no_overlap_that_may_be_rounding() -> None:
    text = "WEBVTT\n\n0:0:0.0 --> 0:1:5.920\n<v Ana>One</v>\n\n0:1:5.20 --> 0:1:7.0\n<v Bo>Two</v>\n"
    assert [(u.start, u.end) for u in utterances(text)] == [(0, 65.02), (65.02, 67)]


def test_meet_captions_with_two_speakers_in_a_cue() -> None:
    text = vtt((0, 4, "(Ana Ruiz)\nWhat is your"), (4, 8, "(Ana Ruiz)\nplan?\n-\n \n(Bo)\nLamps\nfirst."))
    assert said(text) == [("Ana Ruiz", "What is your plan?"), ("Bo", "Lamps first.")]


def test_older_teams_word_file_has_the_name_under_the_times() -> None:
    data = word_file(["0:0:0.0 --> 0:0:1.920\nRuiz, Ana\nHello.", "0:0:3.80 --> 0:0:4.0\nBo\nNote: it is late."])
    assert said(data) == [("Ruiz, Ana", "Hello."), ("Bo", "Note: it is late.")]


@pytest.mark.parametrize(
    ("cues", "expected"),
    [
        (["[SPEAKER_00]: Hi", "[SPEAKER_01]: 42"], [("SPEAKER_00", "Hi"), ("SPEAKER_01", "42")]),
        (["ana's phone: Hi", "Bo: Yes"], [("ana's phone", "Hi"), ("Bo", "Yes")]),
        (["Ana: Hi", "Two things: a and b"], [("Ana", "Hi"), (None, "Two things: a and b")]),
        (["<v Ana>Hi</v> <v Bo><i>Yes</i></v>"], [("Ana", "Hi"), ("Bo", "Yes")]),
        (["<v >Mara: is she in?</v>"], [(None, "Mara: is she in?")]),
        (["Bo: Hi", "Ana: Go\nBo: Where?"], [("Bo", "Hi"), ("Ana", "Go"), ("Bo", "Where?")]),
        (["(laughter)", "NOTE the a<b, c>d case"], [(None, "(laughter)"), (None, "NOTE the a<b, c>d case")]),
        (["田中: はい", "Иван: да"], [("田中", "はい"), ("Иван", "да")]),
    ],
)
def test_names(cues: list[str], expected: list[tuple[str | None, str]]) -> None:
    assert said(vtt(*((10 * n, 10 * n + 1, cue) for n, cue in enumerate(cues)))) == expected


def test_srt_without_blank_lines_and_with_a_colon_in_carried_speech() -> None:
    text = "1\n00:00:01,000 --> 00:00:02,000\nAna: It points one\n2\n00:00:02,000 --> 00:00:03,000\nway: up to\n12\n"
    assert said(text) == [("Ana", "It points one way: up to 12")]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (vtt((0, 1, "Ana: Hi")) + "00:0x.000 --> 00:03.000\nBo: Yes\n", "line 6: cannot read these times"),
        (vtt((0, 1, "Ana: Hi")) + "00:02.000 -> 00:03.000\nBo: Yes\n", "line 6: cannot read these times"),
        (vtt((0, 1, "<v Ana></v>"), (1, 2, "")), "no readable turns"),
        ("WEBVTT\n", "no readable turns"),
    ],
)
def test_errors(text: str, message: str) -> None:
    with pytest.raises(BadInput, match=message):
        said(text)
