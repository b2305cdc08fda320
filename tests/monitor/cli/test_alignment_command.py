import csv
import json

import pytest

from tests.support import run


@pytest.fixture
def talk(tmp_path):
    said = [("Ana", "Vendor A is quick"), ("=Ben", "Acme is quick"), ("Ana", "Vendor B is cheap")]
    path = tmp_path / "talk.jsonl"
    path.write_text("\n".join(json.dumps({"speaker": speaker, "text": text}) for speaker, text in said))
    return path


def test_rivals_synonyms_and_a_filter(talk, tmp_path):
    (tmp_path / "synonyms.txt").write_text("vendor A: Acme")
    flags = ["--synonyms", tmp_path / "synonyms.txt", "--rival", "vendor A", "--rival", "vendor B"]
    reading = json.loads(run("alignment", talk, *flags, "--exclude", "quick", "--json").stdout)["alignment"]
    assert [each["mentions"] for each in reading["rivals"]] == [2, 1]
    assert (reading["REC"], reading["filters"][0]["REC"]) == (1, 0)
    assert "only vendor B" in run("alignment", talk, *flags).stdout


def test_the_matrix_adds_up_to_the_metrics(talk):
    header, *rows = csv.reader(run("alignment", talk, "--csv", "matrix").stdout.splitlines())
    everyone, *_ = csv.DictReader(run("alignment", talk, "--csv", "metrics").stdout.splitlines())
    above_diagonal = sum(float(cell) for at, row in enumerate(rows) for cell in row[3 + at :])
    assert 0 < above_diagonal == pytest.approx(float(everyone["TS"]), abs=1e-5)
    assert (len(header), rows[1][1]) == (5, "'=Ben")
