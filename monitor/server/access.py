"""Who may do what: the admin token, workspace tokens, and links that give one role in one meeting."""

import secrets
from collections.abc import Awaitable, Callable
from datetime import UTC, datetime
from typing import Annotated, get_args
from urllib.parse import unquote

from fastapi import Depends, WebSocket
from fastapi.requests import HTTPConnection

from monitor.errors import Forbidden, Unauthorized
from monitor.events import Role
from monitor.plugin import ADMIN, Access
from monitor.rooms.workers import quickly
from monitor.server.hub import Hub
from monitor.settings import Settings
from monitor.store.tokens import Tokens
from monitor.workspaces import within, workspace_of

GENERATED_TOKENS_KEPT = 10
# A browser cannot set headers on a websocket, and a token in the URL would end up in proxies' logs.
SOCKET_PROTOCOL, TOKEN_PROTOCOL_PREFIX = "meeting-monitor", "bearer."


def admin_token(settings: Settings, tokens: Tokens) -> str:
    """The token in the settings, or else a new one. The last few stay valid, so that pages survive a restart."""
    chosen = settings.token.get_secret_value() if settings.token else ""
    generated = sorted((one for one in tokens.of(None) if not one.workspace), key=lambda one: one.name or "")
    for old in generated if chosen else generated[: 1 - GENERATED_TOKENS_KEPT]:
        tokens.revoke(None, str(old.link))
    return chosen or tokens.create(Access("admin", name=f"Generated {datetime.now(UTC).isoformat()}"))[1]


async def hub_of(connection: HTTPConnection) -> Hub:
    hub: Hub = connection.app.state.hub
    return hub


def require(*roles: Role, scopes_itself: bool = False) -> Callable[[HTTPConnection], Awaitable[Access]]:
    """A dependency that admits the admin and, to the route's `{meeting}`, its workspace and links with these roles.

    A route with no `{meeting}` is the admin's alone, unless it `scopes_itself` by the `Access` that it is given.
    """

    async def check(connection: HTTPConnection) -> Access:
        access, path = await _identify(connection), connection.path_params
        if "meeting" in path:
            # Routes read their parameters after their dependencies, so none can see another workspace's id.
            path["meeting"] = within(access.workspace, path["meeting"])
            in_scope = access.meeting in (None, path["meeting"]) and access.workspace in (
                None,
                workspace_of(path["meeting"]),
            )
        else:
            in_scope = scopes_itself or not (access.workspace or access.meeting)
        if not in_scope or access.role not in ("admin", *roles):
            raise Forbidden("this link or token does not allow that")
        return access

    return check


async def accept_socket(socket: WebSocket) -> None:
    """A browser that sent its token as a subprotocol drops the connection unless one is chosen."""
    await socket.accept(SOCKET_PROTOCOL if SOCKET_PROTOCOL in socket.scope["subprotocols"] else None)


async def _identify(connection: HTTPConnection) -> Access:
    token, hub = _token(connection), await hub_of(connection)
    chosen = hub.settings.token
    if token and chosen and secrets.compare_digest(token.encode(), chosen.get_secret_value().encode()):
        return ADMIN
    if token and (access := await quickly(hub.store.tokens.find, token)):
        return access
    raise Unauthorized("send a valid token, as Authorization: Bearer TOKEN")


def _token(connection: HTTPConnection) -> str:
    for protocol in connection.scope.get("subprotocols", ()):
        if protocol.startswith(TOKEN_PROTOCOL_PREFIX):
            return unquote(protocol.removeprefix(TOKEN_PROTOCOL_PREFIX))
    scheme, _, token = connection.headers.get("authorization", "").partition(" ")
    return token.strip() if scheme.lower() == "bearer" else ""


TheHub = Annotated[Hub, Depends(hub_of)]
Admin = Annotated[Access, Depends(require())]
Watcher = Annotated[Access, Depends(require("view"))]
Anyone = Annotated[Access, Depends(require(*get_args(Role)))]
Manager = Annotated[Access, Depends(require(scopes_itself=True))]
"""The admin or a workspace, on a route that shows only `access.workspace`'s things when that is set."""
Holder = Annotated[Access, Depends(require(*get_args(Role), scopes_itself=True))]
