"""One JSON object a line, on standard error."""

import logging
import traceback
from datetime import UTC, datetime

import orjson


class JsonLines(logging.Formatter):
    """An exception is logged by its type and its frames. Its message can quote a transcript, and is left out."""

    def format(self, record: logging.LogRecord) -> str:
        line: dict[str, object] = {
            "time": datetime.fromtimestamp(record.created, UTC),
            "level": record.levelname.lower(),
            "logger": record.name,
            "message": record.getMessage(),
        }
        if record.exc_info and (error := record.exc_info[1]):
            while isinstance(error, BaseExceptionGroup):
                error = error.exceptions[0]
            line["error"] = type(error).__name__
            frames = traceback.extract_tb(error.__traceback__)
            line["frames"] = [f"{frame.filename}:{frame.lineno} {frame.name}" for frame in frames]
        return orjson.dumps(line).decode()


def log_as_json(level: str) -> None:
    """Libraries log only warnings, whatever the level: below that they quote addresses, headers and messages."""
    handler = logging.StreamHandler()
    handler.setFormatter(JsonLines())
    logging.basicConfig(level=logging.WARNING, handlers=[handler])
    for own in ("monitor", "monitor_plugins"):
        logging.getLogger(own).setLevel(level.upper())
