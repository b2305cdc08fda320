import json

import pytest

from tests.polls import ask, closed_polls, move, vote
from tests.support import run


def get(server, meeting, rest, token=None):
    return server.http.get(f"/api/meetings/{meeting}{rest}", headers=server.headers(token))


def test_a_link_votes_under_its_own_name_and_cannot_run_the_poll(server, meeting_id):
    server.send(meeting_id, ask())
    ana, nameless = server.link(meeting_id, "vote", "Ana"), server.link(meeting_id, "vote")
    server.send(meeting_id, vote("Ben", 0, 70), ana)
    assert server.result(meeting_id, ana)["decisions"]["polls"][0]["voted"] == ["Ana"]
    refused = [(vote("Cy", 0, 70), nameless), (move("closed"), ana), (ask("other"), ana)]
    assert [server.post(meeting_id, *each).status_code for each in refused] == [403] * 3
    server.send(meeting_id, move("discussion"))
    assert server.post(meeting_id, vote("Ana", 1, 70), ana).status_code == 409


def test_no_route_shows_a_vote_of_an_open_poll(server, meeting_id):
    server.send(meeting_id, list(closed_polls("old", 5, 0)))
    routes = ("/influence", "/answers.csv")
    before = [get(server, meeting_id, route).raise_for_status().text for route in routes]
    server.send(meeting_id, [ask(), vote("Ana", 0, 70), move("after"), vote("Ana", 1, 80)])
    assert [get(server, meeting_id, route).text for route in routes] == before
    watcher = server.link(meeting_id, "view")
    assert [get(server, meeting_id, route, watcher).status_code for route in routes] == [200, 403]


def test_influence_builds_up_over_a_groups_meetings_and_agrees_with_the_command(server, meeting_id, tmp_path):
    def hold(meeting, group, seed):
        server.send(meeting, [{"type": "meeting", "group": group}, *closed_polls("q", 2, seed)])
        return server.result(meeting)["decisions"]["influence"]

    assert hold(f"{meeting_id}a", meeting_id, 1)["weights"] == []
    assert hold(f"{meeting_id}b", f"not {meeting_id}", 2)["questions"] == 2
    influence = hold(meeting_id, meeting_id, 3)
    clear = {(row["member"], row["toward"]): row["weight"] for row in influence["weights"] if row["weight"] > 1e-4}
    expected = {("Ana", "Ana"): 1, ("Ben", "Ana"): 0.5, ("Ben", "Ben"): 0.5, ("Cy", "Cy"): 1}
    assert (influence["questions"], clear) == (4, pytest.approx(expected, abs=1e-4))

    (tmp_path / "answers.csv").write_bytes(table := get(server, meeting_id, "/answers.csv").content)
    printed = json.loads(run("influence", tmp_path / "answers.csv", "--json").stdout)
    assert printed["weights"] == get(server, meeting_id, "/influence").json()["weights"]
    assert printed["weights"] == server.http.post("/api/influence", content=table).json()["weights"]
    assert [row["weight"] for row in printed["weights"]] == [row["weight"] for row in influence["weights"]]


def test_bad_tables_and_forums_are_refused(server, meeting_id):
    assert "member" in server.http.post("/api/influence", content=b"a,b\n1,2").json()["detail"]
    server.send(meeting_id, {"type": "meeting", "kind": "forum"})
    assert get(server, meeting_id, "/influence").status_code == 404
    assert server.post(meeting_id, ask()).is_client_error
