"""Who may do what: the admin token, workspace tokens, and links that give one role in one meeting."""

import asyncio
import secrets
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Annotated, get_args
from urllib.parse import unquote

from fastapi import Depends, WebSocket
from fastapi.requests import HTTPConnection

from monitor.errors import Forbidden, Unauthorized
from monitor.events import Role
from monitor.plugin import ADMIN, Access
from monitor.server.hub import Hub
from monitor.settings import Settings
from monitor.workspaces import within

TOKEN_FILE = "admin-token"
# A browser cannot set headers on a websocket, and a token in the URL would end up in proxies' logs.
SOCKET_PROTOCOL, TOKEN_PROTOCOL_PREFIX = "meeting-monitor", "bearer."


def admin_token(settings: Settings) -> str:
    """The token in the settings, or else the data folder's own, so that open pages survive a restart."""
    if settings.token and settings.token.get_secret_value():
        return settings.token.get_secret_value()
    path = Path(settings.data, TOKEN_FILE)
    path.touch(0o600)
    if not path.read_text().strip():
        path.write_text(secrets.token_urlsafe(24))
    return path.read_text().strip()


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
            in_scope = access.meeting in (None, path["meeting"])
        else:
            in_scope = scopes_itself or access == ADMIN
        if not in_scope or access.role not in ("admin", *roles):
            raise Forbidden("this link or token does not allow that")
        return access

    return check


async def accept_socket(socket: WebSocket) -> None:
    """A browser that sent its token as a subprotocol drops the connection unless one is chosen."""
    await socket.accept(SOCKET_PROTOCOL if SOCKET_PROTOCOL in socket.scope["subprotocols"] else None)


async def _identify(connection: HTTPConnection) -> Access:
    token = _token(connection)
    if secrets.compare_digest(token.encode(), connection.app.state.token.encode()):
        return ADMIN
    if token and (access := await asyncio.to_thread((await hub_of(connection)).store.tokens.find, token)):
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
