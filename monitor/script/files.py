"""Reads a script file, whose format is told by its content."""

import json
import re
from typing import Any

from pydantic import ValidationError

from monitor.documents import document_text
from monitor.errors import BadInput, TooLarge, explain
from monitor.script.model import MAX_CHARACTERS, Script
from monitor.script.outline import read_outline

MAX_FILE_CHARACTERS = 5 * MAX_CHARACTERS

_FENCE = re.compile(r"^```\w* *$", re.MULTILINE)
_JSON = re.compile(r'\A\s*(\{\s*["\'}]|\[\s*["{\]])|"steps" *:')
_YAML = re.compile(r"^ *(steps|variants): *(\[.*|#.*)?$|^- (id|title|text):", re.MULTILINE)


def read_script(data: bytes) -> Script:
    text = document_text(data) if data.strip() else ""
    if len(text) > MAX_FILE_CHARACTERS:
        raise TooLarge(f"a script file can have at most {MAX_FILE_CHARACTERS:,} characters")
    text = _FENCE.sub("", text).replace("\N{NO-BREAK SPACE}", " ")
    try:
        written = _json(text) if _JSON.search(text) else _yaml(text) if _YAML.search(text) else read_outline(text)
    except RecursionError as error:
        raise BadInput("this script is nested too deeply") from error
    if isinstance(written, list):
        written = {"steps": written}
    try:
        return Script.model_validate(written.get("script", written) if isinstance(written, dict) else written)
    except ValidationError as error:
        raise BadInput(explain(error)) from error


def _json(text: str) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        raise BadInput(f"line {error.lineno}: this is not valid JSON ({error.msg})") from error


def _yaml(text: str) -> Any:
    import yaml

    try:
        # A few aliases can stand for gigabytes.
        if any(isinstance(token, yaml.AliasToken) for token in yaml.scan(text)):
            raise BadInput("a script cannot use YAML aliases (*name); write the text out, in quotes")
        # This loader leaves "no" and "1:30" as text.
        return yaml.load(text, yaml.BaseLoader)
    except yaml.YAMLError as error:
        where = f"line {mark.line + 1}: " if (mark := getattr(error, "problem_mark", None)) else ""
        raise BadInput(f"{where}this is not valid YAML ({getattr(error, 'problem', 'a control character')})") from error
