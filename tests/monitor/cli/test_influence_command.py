import csv

from tests.support import run

TABLE = "member,question,prior,posterior\nAna,1,70,80\nBen,1,40,60\n"


def test_one_question_gives_a_decision_and_says_why_there_are_no_weights(tmp_path):
    (path := tmp_path / "answers.csv").write_text(TABLE)
    assert "too few" in run("influence", path).stdout
    (row,) = csv.DictReader(run("influence", path, "--csv", "decisions").stdout.splitlines())
    assert (row["majority_before"], row["weighted_before"], row["switched"]) == ("", "first", "1")


def test_a_bad_cell_is_named(tmp_path):
    (path := tmp_path / "answers.csv").write_text(TABLE.replace("40", "140"))
    done = run("influence", path, check=False)
    assert done.returncode == 1
    assert "answers.csv: row 3, column prior" in done.stderr
