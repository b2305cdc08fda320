import pytest

from monitor.errors import BadInput
from monitor.influence import Answer, read_answers

HEADER = "member,question,prior,posterior\n"


@pytest.mark.parametrize(
    "text",
    [
        HEADER + "Ana,1,0.7,\nBen,1,0.01,1\n",
        HEADER + "Ana,1,70,NA\nBen,1,1,100\n",
        HEADER + "Ana,1,70%,-\nBen,1,1 %,100%\nana,1,70%,\n",
        "Our poll\n\nName;Question;Before (%);After\nAna;1;0,7;\n;;;\nBen;1;0,01;1\n",
    ],
)
def test_probabilities_percentages_and_blanks(text):
    assert read_answers(text.encode()) == [Answer("Ana", "1", 0.7, None), Answer("Ben", "1", 0.01, 1)]


def test_a_name_is_the_same_however_it_is_typed():
    rows = [f"Ana,{at},0.5,0.5,{name},1" for at, name in enumerate(["Ｑｕｉｅｔ", "Quiet", "QUIET", "quiet."])]
    answers = read_answers("\n".join(["member,question,prior,posterior,condition,truth", *rows]).encode())
    assert {(answer.condition, answer.truth) for answer in answers} == {("Quiet", True)}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (HEADER, "no answers"),
        ("member,prior,posterior\nAna,1,1", "question"),
        (HEADER + "Ana,1,0.7,0.8\nBen,1,7,0.6", "row 3, column prior: the file mixes"),
        (HEADER + "Ana,1,70,180", "row 2, column posterior: 180"),
        (HEADER + "Ana,1,-0.2,1", "row 2, column prior"),
        (HEADER + "Ana,1,sure,1", "not a number"),
        (HEADER + ",1,1,1", "row 2, column member"),
        (HEADER + "Ana,1,0.7,0.8\nAna,1,0.6,0.8", "row 3: .* row 2"),
    ],
)
def test_a_bad_table_names_the_cause(text, cause):
    with pytest.raises(BadInput, match=cause):
        read_answers(text.encode())
