"""The web application. Each module of `routes` adds its `router`."""

import pkgutil
from collections.abc import Sequence
from functools import cache
from importlib import import_module
from importlib.metadata import version

from fastapi import FastAPI, Response
from fastapi.exceptions import RequestValidationError
from fastapi.middleware.cors import CORSMiddleware
from fastapi.requests import HTTPConnection
from fastapi_offline import FastAPIOffline
from starlette.middleware import Middleware

from monitor.errors import BadInput, MonitorError, explain
from monitor.server import routes
from monitor.server.dashboard import add_dashboard
from monitor.server.guard import Guard
from monitor.server.hub import Hub
from monitor.server.messages import refusal
from monitor.server.openapi import describe_api
from monitor.server.services import Services

DESCRIPTION = """Send a conversation's events, and get readings and alerts.

`WS /ws/meetings/{meeting}?after=N` takes the same events, and sends numbered updates from N on."""


def create_app(hub: Hub, services: Services, inner: Sequence[Middleware] = ()) -> FastAPI:
    """`inner` middleware sees a request after the guard has."""
    app: FastAPI = FastAPIOffline(
        title="meeting-monitor",
        version=version("meeting-monitor"),
        description=DESCRIPTION,
        redoc_url=None,
        middleware=inner,
    )
    app.state.hub, app.state.services = hub, services
    if origins := hub.settings.allowed_origins:
        app.add_middleware(CORSMiddleware, allow_origins=origins, allow_methods=["*"], allow_headers=["*"])
    app.add_middleware(Guard, settings=hub.settings, metrics=hub.metrics)
    app.exception_handler(MonitorError)(_refuse)
    app.exception_handler(RequestValidationError)(_refuse_invalid)
    for module in pkgutil.iter_modules(routes.__path__):
        app.include_router(import_module(f"{routes.__name__}.{module.name}").router)
    for router in services.routers:
        app.include_router(router)
    add_dashboard(app)
    app.openapi = cache(lambda: describe_api(app, hub.toolkit.vocabulary))  # type: ignore[method-assign]
    return app


async def _refuse(connection: HTTPConnection, error: MonitorError) -> Response:
    connection.app.state.hub.metrics.count_refusal(error)
    return refusal(error)


async def _refuse_invalid(connection: HTTPConnection, error: RequestValidationError) -> Response:
    return await _refuse(connection, BadInput(explain(error)))
