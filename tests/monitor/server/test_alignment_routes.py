import csv

import pytest

TALK = [("Ana", "The battery price"), ("Ben", "Yellow logo"), ("Cy", "Batteries have a price"), ("Ana", "Yellow logo")]


@pytest.fixture
def get(server, meeting_id):
    server.send(meeting_id, [{"id": at, "speaker": who, "text": text} for at, (who, text) in enumerate(TALK)])

    def get(rest, token=None, **params):
        return server.http.get(f"/api/meetings/{meeting_id}{rest}", params=params, headers=server.headers(token))

    return get


def test_the_table_holds_the_reading(server, meeting_id, get):
    rows = {row["pairs"]: row for row in csv.DictReader(get("/alignment.csv").text.splitlines())}
    assert float(rows["shared"]["TS"]) == server.result(meeting_id)["alignment"]["shared"]["TS"] == 2
    assert "battery,2,2" in get("/alignment.csv", table="concepts").text


def test_the_plot_can_be_filtered_and_held_still(get):
    def recurrent(**params):
        return get("/recurrence", **params).json()["metrics"]["REC"]

    assert [recurrent(), recurrent(include="battery"), recurrent(utterances=2)] == [2, 1, 0]
    assert recurrent(include=["battery", "logo"]) == 2
    assert get("/recurrence/tile", step=1, row=0, column=0).json()["rows"] == [0, 1, 2, 0]


def test_a_deleted_utterance_leaves_the_plot(server, meeting_id, get):
    assert get("/recurrence/cell", row=2, column=0).json()["concepts"] == ["battery", "price"]
    server.send(meeting_id, [{"type": "delete", "id": 0}, {"type": "delete", "id": 2}])
    assert "batter" not in get("/recurrence/cell", row=1, column=0).text + get("/recurrence").text


def test_bad_requests_and_other_roles_are_refused(server, meeting_id, get):
    assert get("/recurrence/cell", row=4, column=0).is_client_error
    assert get("/recurrence/tile", step=0, row=0, column=0).is_client_error
    assert get("/recurrence/cell", server.link(meeting_id, "vote", "Ana"), row=0, column=0).status_code == 403
