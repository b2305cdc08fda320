import csv
import io
import json
import random
from datetime import date, timedelta

import numpy as np
import pytest
from scipy.stats import spearmanr
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.metrics.pairwise import cosine_similarity

from monitor.cohort import Call, Cohort, cohort_report, read_roster, report_html
from monitor.errors import BadInput
from monitor.language.words import is_content, split_words, stem
from monitor.script import Script, read_script
from tests.bench.coaching import scripted_calls
from tests.support import run

SCRIPT_FILE = scripted_calls.COACHING / "redirection.md"
SCRIPT = read_script(SCRIPT_FILE.read_bytes())
WRITTEN = [call for call in scripted_calls.coaching_calls() if call.family == "redirection"]
PREPROCESSINGS = ("raw", "stop_words", "stems", "tfidf", "lsa")


@pytest.fixture(scope="module")
def calls():
    """More calls than LSA has dimensions."""
    rng = random.Random(0)
    lines = [(line.speaker, line.text) for call in scripted_calls.coaching_calls() for line in call.lines]
    return [Call(f"c{n}", SCRIPT, rng.sample(lines, 25), "Coach", {"study": "ABC"[n % 7 % 3]}) for n in range(120)]


@pytest.fixture(scope="module")
def cosines(calls):
    """All pairs of documents, straight from scikit-learn. The script is the last."""
    texts = [" ".join(text for speaker, text in call.lines if speaker == "Coach") for call in calls]
    texts.append(" ".join(step.text for step in SCRIPT.steps))

    def content(text):
        return [word for word in split_words(text) if is_content(word)]

    tfidf = TfidfVectorizer(analyzer=lambda text: stem(content(text))).fit_transform(texts)
    matrices = {
        "raw": CountVectorizer(analyzer=split_words).fit_transform(texts),
        "stop_words": CountVectorizer(analyzer=content).fit_transform(texts),
        "stems": CountVectorizer(analyzer=lambda text: stem(content(text))).fit_transform(texts),
        "tfidf": tfidf,
        "lsa": TruncatedSVD(100, algorithm="arpack", random_state=1).fit_transform(tfidf),
    }
    return {name: cosine_similarity(matrix) for name, matrix in matrices.items()}


@pytest.mark.parametrize("name", PREPROCESSINGS)
def test_the_papers_measures_equal_a_direct_calculation(calls, cosines, name):
    report, pairs = cohort_report(Cohort(calls), name, coverage=0), cosines[name]
    assert [row[name] for row in report["calls"]] == pytest.approx(pairs[-1, :-1])
    members = {study: [n for n, call in enumerate(calls) if call.groups["study"] == study] for study in "ABC"}
    assert len(report["replicability"]) == 9
    for cell in report["replicability"]:
        block = pairs[np.ix_(members[cell["group"]], members[cell["with"]])]
        each = (block.sum(axis=1) - 1) / (len(block) - 1) if cell["group"] == cell["with"] else block.mean(axis=1)
        assert cell["replicability"] == pytest.approx(each.mean())
        if cell["group"] == cell["with"]:
            assert [report["calls"][n]["replicability_study"] for n in members[cell["group"]]] == pytest.approx(each)
    assert report["agreement"][0][name] == pytest.approx(
        spearmanr(cosines["raw"][-1, :-1].round(12), pairs[-1, :-1].round(12)).statistic
    )


def test_synonyms_come_first_and_each_call_meets_its_closest_variant():
    variants = {"calm": ["Keep calm with avatar."], "fast": ["Respond quickly to noise."]}
    script = Script(variants=variants, synonyms={"avatar": ["Ethan"]})
    said = ["Keep calm with Ethan.", "Respond quickly to noise."]
    report = cohort_report(Cohort([Call(text, script, [(None, text)], None) for text in said]), coverage=0)
    assert [(row["variant"], round(row["raw"], 6)) for row in report["calls"]] == [("calm", 1), ("fast", 1)]


def test_outliers_trend_and_the_calls_to_read():
    words = " ".join(step.text for step in SCRIPT.steps).split()
    texts = [" ".join(words[: 170 + 8 * n]) for n in range(11)] + ["Football and pizza."]
    days = [date(2026, 1, 5) + timedelta(7 * n) for n in range(11)] + [None]
    calls = [Call(f"c{n}", SCRIPT, [("C", texts[n])], "C", {"coach": "<b>Al</b>"}, days[n]) for n in range(12)]
    report = cohort_report(Cohort(calls), coverage=0)
    assert [row["outlier_coach"] for row in report["calls"]] == [None] * 11 + ["low"]
    assert [(row["period"], row["calls"]) for row in report["trend"]] == [("week", 1)] * 11
    assert report["change_per_30_days"]["low"] > 0
    assert [(row["band"], row["call"]) for row in report["sample"][::11]] == [("lowest", "c11"), ("highest", "c10")]
    page = report_html(report)
    assert "&lt;b&gt;Al" in page
    assert not any(markup in page for markup in ("<b>Al", "<script", "src=", "href=", "url("))


@pytest.fixture
def folder(tmp_path):
    for name, call in zip("abc", WRITTEN, strict=True):
        (tmp_path / f"{name}.txt").write_text("".join(f"{line.speaker}: {line.text}\n" for line in call.lines))
    (tmp_path / "wrong.txt").write_text("Dana: Hello there.\nLee: Hi.\nDana: Bye.\nLee: Bye.\n")
    (tmp_path / "calls.csv").write_text(
        "Our calls\n\nFile;Coach;Study\nA.txt;=Al;One\nb;Bo Li;One\nc.txt;bo li;Two\nd;Cy;Two\n"
    )
    return tmp_path


def test_the_command_reports_on_a_folder(folder):
    done = run("cohort", folder, "--script", SCRIPT_FILE, "--html", folder / "report.html", "--csv", "calls")
    rows = list(csv.DictReader(io.StringIO(done.stdout)))
    assert [(row["coach"], row["study"]) for row in rows] == [("'=Al", "One"), ("Bo Li", "One"), ("Bo Li", "Two")]
    assert [set(row["covered"].split("; ")) for row in rows] == [call.delivered for call in WRITTEN]
    assert "speakers heard: Dana, Lee" in done.stderr
    assert "d: listed" in done.stderr
    assert "Bo Li (2)" in (folder / "report.html").read_text(encoding="utf-8")


def test_stored_calls_keep_the_supervisors_ticks(server, meeting_id):
    script = {
        "title": meeting_id,
        "speaker": "Coach",
        "steps": {"hello": f"Hello {meeting_id}.", "plan": "Make a plan."},
    }
    opening = [
        {"type": "meeting", "script": script, "site": "North"},
        {"speaker": "Coach", "text": f"Hello {meeting_id}."},
    ]
    server.send(f"{meeting_id}-a", [*opening, {"type": "end"}])
    server.send(f"{meeting_id}-b", [*opening, {"type": "end"}])
    server.send(f"{meeting_id}-b", {"type": "step", "step": "plan"})
    server.send(f"{meeting_id}-live", opening)
    (listed,) = (each for each in server.http.get("/api/cohort/scripts").json() if each["title"] == meeting_id)
    path = f"/api/cohort/report?script={listed['script']}"
    report = server.http.post(path, content=f"meeting,coach\n{meeting_id}-b,Bo\n").json()
    expected = [(None, "North", ["hello"]), ("Bo", "North", ["hello", "plan"])]
    assert [(row["coach"], row["site"], row["covered"]) for row in report["calls"]] == expected
    assert server.http.post(path, headers=server.headers(server.link(f"{meeting_id}-a", "view"))).status_code == 403
    stored = json.loads(run("cohort", "--data", server.data, "--json").stdout)
    assert [row["call"][-1] for row in stored["calls"] if row["call"].startswith(meeting_id)] == ["a", "b"]


@pytest.mark.parametrize(
    "written", ["2026-03-31", "2026/3/31 10:00", "31/03/2026", "3/31/26", "31 Mar 2026", "March 31st, 2026"]
)
def test_dates_as_people_write_them(written):
    assert read_roster(f'file,date\na,"{written}"\n'.encode())["a"].day == date(2026, 3, 31)


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ("file,date\na,01/02/2026", "row 2, column date: 01/02/2026 could have the day or the month first"),
        ("file,date\na,soon", "not a date"),
        ("file,coach\na,Al\na,Bo", "listed twice"),
        ("coach,site\nAl,North", "file"),
        ("file,trainer\na,Al", "needs a column for coach"),
    ],
)
def test_a_bad_table_names_the_cause(table, cause):
    with pytest.raises(BadInput, match=cause):
        read_roster(table.encode())


def test_a_workspace_sees_only_its_own_calls(server, meeting_id):
    token = server.http.post("/api/tokens", json={"workspace": meeting_id}).raise_for_status().json()["token"]
    events = [
        {"type": "meeting", "script": SCRIPT.model_dump()},
        {"speaker": "Coach", "text": "Good luck."},
        {"type": "end"},
    ]
    server.send(meeting_id, events)
    server.send(f"{meeting_id}~own", events, token)
    headers = server.headers(token)
    assert [script["calls"] for script in server.http.get("/api/cohort/scripts", headers=headers).json()] == [1]
    report = server.http.post("/api/cohort/report", content="meeting,coach\nown,Bo\n", headers=headers).json()
    assert [(row["call"], row["coach"]) for row in report["calls"]] == [(f"{meeting_id}~own", "Bo")]
