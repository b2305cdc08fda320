"""The server: asyncio at the edges of the synchronous meetings."""

from monitor.server.access import accept_socket, require
from monitor.server.messages import read_body
from monitor.server.running import RunningServer, running

__all__ = ["RunningServer", "accept_socket", "read_body", "require", "running"]
