"""Every route and websocket, against every role."""

import json
import re

import httpx
import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from tests.monitor.toys import talk

LINKS = {"view", "contribute", "vote", "coach"}
TOKENS = {"admin", "workspace", "other workspace", "link to another meeting", *LINKS}
OWNERS = {"admin", "workspace"}
MANAGERS = {*OWNERS, "other workspace"}
EVERYONE = {*TOKENS, "no token", "wrong token"}

# A route that is not listed is for the meeting's owners or, if it names no meeting, for the server's admin.
ALLOWED = {
    "GET /healthz": EVERYONE,
    "GET /readyz": EVERYONE,
    "GET /api/schema/events.json": EVERYONE,
    "GET /api/schema/updates.json": EVERYONE,
    "GET /api/access": TOKENS,
    "GET /api/privacy": TOKENS,
    **dict.fromkeys(
        (
            *(f"GET /api/{name}" for name in ("meetings", "board", "queue", "alert-kinds", "series", "trend")),
            *(f"{method} /api/scripts" for method in ("GET", "PUT", "DELETE")),
            *(f"POST /api/{name}" for name in ("scripts/try", "text", "influence", "cohort/report")),
            "GET /api/cohort/scripts",
        ),
        MANAGERS,
    ),
    **dict.fromkeys(
        (
            f"GET /api/meetings/{{meeting}}/{name}"
            for name in (
                *("export/{form}", "influence", "moments", "graphs/{name}.graphml", "alignment.csv"),
                *("recurrence", "recurrence/tile", "recurrence/cell"),
            )
        ),
        OWNERS | {"view"},
    ),
    "GET /api/meetings/{meeting}/pulse": OWNERS | LINKS,
    "GET /api/meetings/{meeting}/preview": OWNERS | LINKS,
    "GET /api/meetings/{meeting}/speech": OWNERS | {"contribute"},
    "WS /ws/meetings/{meeting}/audio": OWNERS | {"contribute"},
    "GET /api/meetings/{meeting}": OWNERS | LINKS,
    "POST /api/meetings/{meeting}/events": OWNERS | LINKS,
    "WS /ws/meetings/{meeting}": OWNERS | LINKS,
}


def workspace_token(server, name):
    return server.http.post("/api/tokens", json={"workspace": name}).raise_for_status().json()


@pytest.fixture
def tokens(server, meeting_id):
    """The workspace is named `meeting_id`, and has the meeting "call"."""
    own, other = (workspace_token(server, name)["token"] for name in (meeting_id, f"{meeting_id}-other"))
    for meeting in ("call", "second"):
        server.send(meeting, talk("confidential"), own)
    links = {role: server.link(f"{meeting_id}~call", role, "Ana") for role in LINKS}
    return {
        "no token": None,
        "wrong token": "wrong",
        "other workspace": other,
        "link to another meeting": server.link(f"{meeting_id}~second", "view"),
        **links,
        "workspace": own,
        "admin": server.token,
    }


def status_of(server, http, method, path, token):
    headers = server.headers(token) if token else {}
    if method != "WS":
        response = http.request(method, server.url + path, headers=headers)
        return response.status_code, response.text
    try:
        with connect(f"ws://127.0.0.1:{server.port}{path}", additional_headers=headers):
            return 101, ""
    except InvalidStatus as refused:
        return refused.response.status_code, ""


def test_each_route_admits_exactly_its_roles(server, tokens, meeting_id):
    paths = server.http.get("/openapi.json").json()["paths"]
    routes = {f"{method.upper()} {path}" for path in paths for method in paths[path]}
    routes |= {route for route in ALLOWED if route.startswith("WS")}
    assert routes >= set(ALLOWED)
    admitted, expected = {}, {}
    with httpx.Client(timeout=60) as http:
        for route in sorted(routes, key=lambda route: route == "DELETE /api/meetings/{meeting}"):
            method, path = route.split()
            path = re.sub(r"\{\w+\}", "1", path.replace("{meeting}", f"{meeting_id}~call"))
            answers = {name: status_of(server, http, method, path, token) for name, token in tokens.items()}
            assert all(status < 500 for status, _ in answers.values()), route
            admitted[route] = {name for name, (status, _) in answers.items() if status not in (401, 403)}
            expected[route] = ALLOWED.get(route, OWNERS if "{meeting}" in route else {"admin"})
            readers = {name for name, (_, text) in answers.items() if "confidential" in text}
            assert readers <= {*OWNERS, "view", "coach"}, route
    assert {route: roles for route, roles in admitted.items() if roles != expected[route]} == {}


def test_workspaces_use_the_same_ids_and_see_only_their_own(server, tokens, meeting_id):
    own, other = tokens["workspace"], tokens["other workspace"]
    server.send("call", talk("theirs"), other)
    assert [server.result("call", token)["utterances"][0]["text"] for token in (own, other)] == [
        "confidential",
        "theirs",
    ]
    listed = server.http.get("/api/meetings", headers=server.headers(other)).json()
    assert [meeting["id"] for meeting in listed] == [f"{meeting_id}-other~call"]


def test_a_workspace_cannot_make_the_server_read_a_file(server, tokens):
    event = {"type": "settings", "analyzers": {"overload": {"model": "model.json"}}}
    assert server.post("call", event, tokens["workspace"]).status_code == 403


def test_a_revoked_workspace_token_loses_its_sockets_and_no_token_is_stored(server, meeting_id):
    made = workspace_token(server, meeting_id)
    with server.socket("call", token=made["token"]) as socket:
        assert json.loads(socket.recv(60))["seq"] == 0
        stored = b"".join(path.read_bytes() for path in server.data.iterdir() if path.is_file())
        assert made["link"].encode() in stored
        assert made["token"].encode() not in stored
        server.http.delete(f"/api/tokens/{made['link']}").raise_for_status()
        with pytest.raises(ConnectionClosed, match="4410"):
            socket.recv(60)
    assert server.post("call", talk("more"), made["token"]).status_code == 401
