import csv
import json
import re

import networkx as nx

from monitor import Meeting, Settings
from monitor.analyzers.overload import FEATURES, Overload, meeting_features
from tests.monitor.analyzers.overload.talk import chatter, spoken, turns_of
from tests.support import run


def event_file(path, events):
    path.parent.mkdir(exist_ok=True)
    path.write_text("".join(json.dumps(event) + "\n" for event in events))
    return path


def test_features_prints_a_line_a_file_in_order_of_speech_and_goes_on_after_a_bad_one(tmp_path):
    shuffled = event_file(tmp_path / "talk.jsonl", reversed(spoken(chatter(50))))
    nameless = event_file(tmp_path / "nameless.jsonl", [{"text": "Hello"}])
    done = run("features", shuffled, tmp_path / "missing", nameless, "--json", check=False)
    first, second = map(json.loads, done.stdout.splitlines())
    assert first == {"source": str(shuffled), "features": meeting_features(turns_of(chatter(50)))}
    assert second["features"] is None and "named speakers" in second["reason"]
    assert done.returncode == 1 and "missing" in done.stderr


def test_features_writes_csv_and_keeps_the_graphs_of_files_with_one_name_apart(tmp_path):
    files = [event_file(tmp_path / str(n) / "talk.jsonl", spoken(chatter(30, speakers=n))) for n in (2, 3)]
    rows = list(csv.DictReader(run("features", *files, "--csv", "--graphml", tmp_path / "out").stdout.splitlines()))
    assert [list(row) for row in rows] == [["source", *FEATURES]] * 2
    assert [len(nx.read_graphml(tmp_path / "out" / f"{name}.turns.graphml")) for name in ("talk", "talk-2")] == [2, 3]


def test_ratings_from_links_train_a_model_that_the_analyzer_then_uses(server, meeting_id, tmp_path):
    for number in range(12):
        name, crowded = f"{meeting_id}-{number}", number % 2
        talk = spoken(chatter(60, number, speakers=6 if crowded else 2))
        server.send(name, [{"type": "meeting", "group": meeting_id}, *talk, {"type": "end"}])
        rating = {"type": "rating", "overload": 6 if crowded else 2, "information_use": 4}
        server.send(name, rating, server.link(name, "vote"))

    model = tmp_path / "model.json"
    done = run("train", "--data", server.data, "--group", meeting_id, "--out", model, "--json", check=False)
    report = json.loads(done.stdout)
    assert report["beats_baselines"] and report["meetings"] == 12
    assert len(report["scores"]) == 5 and list(report["ablations"]) == ["language only", "turn-taking only"]
    assert "information_use: every meeting has the same rating" in done.stderr

    for speakers, low, high in ((2, 0, 0.35), (6, 0.65, 1)):
        meeting = Meeting(settings=Settings(model="none", overload={"model": str(model)}), analyzers=[Overload])
        meeting.feed_all(spoken(chatter(60, 99, speakers)))
        assert low <= meeting.readings["overload"]["risk"] <= high


def test_train_writes_no_model_that_does_not_beat_the_baselines(tmp_path):
    files = [event_file(tmp_path / f"m{number}.jsonl", spoken(chatter(20, number))) for number in range(10)]
    (tmp_path / "r.csv").write_text("meeting,overload\n" + "".join(f"m{n},{n % 7 + 1}\n" for n in range(10)))
    done = run("train", *files, "--ratings", "r.csv", cwd=tmp_path)
    assert re.search(r"mean baseline +4.741", done.stdout)  # the ratings' variance, 3.84, times (10 / 9) squared
    assert "does not significantly beat" in done.stdout
    assert not (tmp_path / "overload-model.json").exists()


def test_only_those_who_may_read_the_transcript_export_its_graphs(server, meeting_id):
    server.send(meeting_id, spoken(chatter(5)))

    def export(role, name="language"):
        headers = server.headers(server.link(meeting_id, role))
        return server.http.get(f"/api/meetings/{meeting_id}/graphs/{name}.graphml", headers=headers)

    assert chatter(5)[0][0] in dict(nx.parse_graphml(export("view").text).nodes(data="label")).values()
    assert export("vote").status_code == 403
    assert export("view", "other").is_client_error
