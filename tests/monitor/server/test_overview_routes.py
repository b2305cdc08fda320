import csv

import httpx
import pytest

from monitor.server.ranking import IDLE_SECONDS, ranked
from tests.calls import FORBIDDEN, SCRIPT, WELCOME, call, new_workspace
from tests.support import DEMO, read_events

END = {"type": "end"}


class Workspace:
    def __init__(self, server, name):
        self.token = new_workspace(server, name)
        self.send = lambda meeting, events: server.send(meeting, events, self.token)
        self.http = httpx.Client(base_url=f"{server.url}/api", headers=server.headers(self.token), timeout=120)

    def get(self, path, **query):
        return self.http.get(path, params=query).raise_for_status().json()

    def live(self, **query):
        return [(row["title"], row["concern"]) for row in self.get("/board", **query)["live"]]


@pytest.fixture
def own(server, meeting_id):
    workspace = Workspace(server, meeting_id)
    with workspace.http:
        yield workspace


def test_the_board_puts_the_worst_first_and_says_why(own):
    own.send("bad", call(WELCOME, FORBIDDEN, title="Bad"))
    own.send("good", call(WELCOME, title="Good 100%", group="North"))
    own.send("over", [*call(FORBIDDEN, title="Over"), END])
    board = own.get("/board")
    bad, good = board["live"]
    assert (bad["title"], good["concern"]) == ("Bad", "fine")
    assert bad["reason"] == bad["open_alerts"][0]["message"]
    assert (good["checklist"]["done"], good["checklist"]["steps"]) == (1, 2)
    assert [row["title"] for row in board["finished"]] == ["Over"]
    assert own.live(series="North") == own.live(search="gOOD") == own.live(search="%") == [("Good 100%", "fine")]
    assert own.live(kind="forum") == []

    acknowledge = {"type": "acknowledge", "alert": bad["open_alerts"][0]["id"]}
    own.send("bad", acknowledge)
    assert own.live()[0] == ("Bad", "watch")
    own.send("bad", acknowledge | {"wrong": True})
    assert own.live() == [("Good 100%", "fine"), ("Bad", "fine")]


def test_a_critical_alert_that_has_passed_unanswered_is_not_forgotten(own):
    own.send("m", call(FORBIDDEN, *[WELCOME] * 40))
    [row] = own.get("/board")["live"]
    assert row["concern"] == "watch"
    assert "you should have known" in row["reason"]


def test_an_abandoned_call_sinks_and_a_thread_does_not(own):
    own.send("bad", call(FORBIDDEN))
    [row] = own.get("/board")["live"]
    later = row["updated"] + IDLE_SECONDS + 1
    assert [(one["kind"], one["concern"]) for one in ranked([row, row | {"kind": "forum"}], later)] == [
        ("forum", row["concern"]),
        ("coaching", "idle"),
    ]


def test_the_queue_holds_what_no_one_has_answered_with_its_context(own):
    thread = read_events(DEMO / "forum-thread.jsonl")
    for name in ("first", "second"):
        own.send(name, thread)
    own.send("call", call(FORBIDDEN))
    first, second = own.get("/queue", kind="forum")
    assert first["meeting"].endswith("first")

    path = f"/meetings/first/alerts/{first['alert']['id']}/context"
    posts = own.get(path)["posts"]
    assert [post["id"] for post in posts if post["flagged"]] == first["alert"]["evidence"]
    assert not posts[0]["flagged"]
    deleted = next(post for post in posts if post["flagged"])
    own.send("first", {"type": "delete", "id": deleted["id"]})
    assert deleted["text"] not in [post["text"] for post in own.get(path)["posts"]]
    assert own.http.get("/meetings/first/alerts/99/context").status_code == 404

    own.send("first", {"type": "acknowledge", "alert": first["alert"]["id"], "wrong": True})
    assert own.get("/queue", kind="forum") == [second]
    assert own.get("/alert-kinds", kind="forum") == [
        {"kind": "drift", "raised": 2, "seen": 1, "wrong": 1, "share_wrong": 0.5}
    ]


def test_an_untitled_call_is_listed_with_its_coach_whatever_was_sent_as_one(own):
    for name, coach in (("a", "Maya\0"), ("b", 17), ("c", None)):
        own.send(name, [*call(WELCOME, coach=coach, group="North"), END])
    assert [row["coach"] for row in own.get("/trend", series="North")["meetings"]] == ["Maya", "17", None]
    assert [row["coach"] for row in own.get("/board", search="maY")["finished"]] == ["Maya"]


def test_a_trend_follows_a_group_or_a_title(own):
    own.send("a", [*call("Lovely weather for cycling today.", title="=1+1"), END])
    own.send("b", [*call(WELCOME, title="=1+1"), END])
    own.send("c", call(WELCOME, title="=1+1"))
    own.send("d", call(title="Once"))
    own.send("e", call(title="Kick-off", group="Team"))
    assert own.get("/series") == [{"name": "Team", "meetings": 1}, {"name": "=1+1", "meetings": 3}]
    before, after = own.get("/trend", series="=1+1")["meetings"]
    assert before["adherence"] < after["adherence"]
    table = own.http.get("/trend", params={"series": "=1+1", "form": "csv"}).text
    assert [row["title"] for row in csv.DictReader(table.splitlines())] == ["'=1+1"] * 2


def test_scripts_are_saved_renamed_tried_and_deleted(own):
    def save(**script):
        return own.http.put("/scripts", json={"text": SCRIPT, **script}).status_code

    assert (save(name="One"), save(name="Two"), save(name="Two"), save(name="3", text=" ")) == (204, 204, 409, 422)
    assert (save(name="Two", replaces="One"), save(name="a/b", replaces="One")) == (409, 204)
    assert own.http.delete("/scripts", params={"name": "Two"}).status_code == 204
    assert own.get("/scripts") == [{"name": "a/b", "text": SCRIPT}]

    tried = own.http.post(
        "/scripts/try", json={"text": f"Speaker: Maya\n{SCRIPT}", "said": f"{WELCOME}\n\n{FORBIDDEN}"}
    )
    assert tried.json()["adherence"]["covered"] == ["welcome"]
    assert "forbidden_phrase" in [alert["kind"] for alert in tried.json()["alerts"]]
    assert own.live() == []


@pytest.mark.parametrize("path", ["/board", "/queue", "/alert-kinds", "/series", "/trend", "/scripts"])
def test_no_view_shows_another_workspace_or_opens_to_a_link(server, meeting_id, own, path):
    other = Workspace(server, f"{meeting_id}-other")
    with other.http:
        empty = other.get(path)
        own.send("m", [*call(FORBIDDEN, group="Team"), END])
        own.http.put("/scripts", json={"name": "Ours", "text": SCRIPT})
        assert other.get(path) == empty != own.get(path)
    link = server.link(f"{meeting_id}~m", "view")
    assert server.http.get(f"/api{path}", headers=server.headers(link)).status_code == 403
