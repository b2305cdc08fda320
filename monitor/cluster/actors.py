"""Connects to Ray, and finds or starts actors that outlive the gateway that started them."""

import hashlib
import logging
import os
import signal
import socket
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import version
from typing import Any

import ray
from ray.exceptions import AuthenticationError, RayError, RayTaskError

from monitor.errors import Busy, MonitorError
from monitor.settings import Settings

CONNECT_SECONDS = 10
NAMESPACE = "meeting-monitor"
RESTARTING = "a worker is restarting; send again shortly, with the same ids"
GATEWAY_SETTINGS = {"host", "port", "data", "ray", "tls_certificate", "tls_key", "allowed_hosts", "log_level"}


@contextmanager
def connected(address: str) -> Iterator[None]:
    os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
    token = os.environ.get("RAY_AUTH_TOKEN", "").strip()
    if not (token.isascii() and token.isprintable()):  # gRPC would abort the process
        raise MonitorError("RAY_AUTH_TOKEN can hold only printable ASCII. Copy it again from the head.")
    handlers = {stop: signal.getsignal(stop) for stop in (signal.SIGINT, signal.SIGTERM)}
    try:
        host, _, port = address.rpartition(":")
        if port.isdecimal():  # Ray itself would retry for many minutes, in silence
            socket.create_connection((host.strip("[]"), int(port)), CONNECT_SECONDS).close()
        ray.init(address, namespace=NAMESPACE, log_to_driver=False, logging_level=logging.ERROR)
    except AuthenticationError as error:
        advice = "Set RAY_AUTH_MODE and RAY_AUTH_TOKEN as they are on the head."
        raise MonitorError(f"Ray at {address} does not accept this gateway's token. {advice}") from error
    except (OSError, ValueError, RuntimeError) as error:
        raise MonitorError(
            f"Ray at {address} cannot be joined. Start a Ray node on this machine first. {error}"
        ) from error
    for stop, handler in handlers.items():  # Ray's own exit at once, with no draining
        signal.signal(stop, handler)
    try:
        yield
    finally:
        ray.shutdown()


def lasting_actor(actor_class: type, name: str, *arguments: Any, **options: Any) -> Any:
    """It blocks on a request to Ray."""
    actor: Any = ray.remote(actor_class)
    return actor.options(name=name, get_if_exists=True, lifetime="detached", max_restarts=-1, **options).remote(
        *arguments
    )


def cluster_size(resource: str) -> int:
    return int(ray.cluster_resources().get(resource, 0))


@contextmanager
def own_errors() -> Iterator[None]:
    """Raise an actor's errors as they were, and its absence as `Busy`."""
    try:
        yield
    except RayTaskError as error:
        raise error.cause from None
    except RayError as error:
        raise Busy(RESTARTING) from error


def fingerprint(settings: Settings) -> str:
    """Of the release, and of the settings that actors use."""
    secrets = [secret and secret.get_secret_value() for secret in (settings.token, settings.database)]
    shared = settings.model_dump_json(exclude=GATEWAY_SETTINGS)
    return hashlib.sha256(f"{version('meeting-monitor')}{secrets}{shared}".encode()).hexdigest()
