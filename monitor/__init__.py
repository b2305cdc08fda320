"""A real-time monitor for conversations. Names load on first use, so that the command starts at once."""

import os
from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from monitor.alerts import Alert as Alert
    from monitor.errors import BadInput as BadInput
    from monitor.errors import MonitorError as MonitorError
    from monitor.meeting import Meeting as Meeting
    from monitor.settings import Settings as Settings
    from monitor.settings import load_settings as load_settings
    from monitor.update import Update as Update

# Otherwise onnxruntime, once imported, gives the machine an id and reports its use to its maker.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")

_MODULES = {
    "Alert": "alerts",
    "BadInput": "errors",
    "Meeting": "meeting",
    "MonitorError": "errors",
    "Settings": "settings",
    "Update": "update",
    "load_settings": "settings",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'monitor' has no attribute {name!r}")
    return getattr(import_module(f"monitor.{_MODULES[name]}"), name)
