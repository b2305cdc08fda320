"""Reads a script file, whose format is told by its content."""

import json
import re
from collections.abc import Iterable
from typing import Any

from pydantic import ValidationError

from monitor.documents import document_text
from monitor.errors import BadInput, TooLarge, explain
from monitor.script.model import MAX_CHARACTERS, Script
from monitor.script.outline import read_outline

MAX_FILE_CHARACTERS = 5 * MAX_CHARACTERS
MAX_YAML_TOKENS = 50_000
MAX_YAML_DEPTH = 32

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
    except UnicodeEncodeError as error:
        raise BadInput("this script holds an escape for half a character, such as \\ud800") from error


def _json(text: str) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        raise BadInput(f"line {error.lineno}: this is not valid JSON ({error.msg})") from error
    except ValueError as error:
        raise BadInput("this script holds too long a number") from error


def _yaml(text: str) -> Any:
    import yaml

    try:
        _check_tokens(yaml.scan(text))
        # This loader leaves "no" and "1:30" as text.
        return yaml.load(text, yaml.BaseLoader)
    except BadInput:
        raise
    except (yaml.YAMLError, OverflowError, ValueError) as error:  # the last two for an escape such as \U99999999
        where = f"line {mark.line + 1}: " if (mark := getattr(error, "problem_mark", None)) else ""
        raise BadInput(
            f"{where}this is not valid YAML ({getattr(error, 'problem', 'a forbidden character')})"
        ) from error


def _check_tokens(tokens: Iterable[object]) -> None:
    import yaml

    depth = 0
    for count, token in enumerate(tokens):
        if isinstance(token, yaml.AliasToken):  # a few can stand for gigabytes
            raise BadInput("a script cannot use YAML aliases (*name); write the text out, in quotes")
        depth += isinstance(token, yaml.FlowSequenceStartToken | yaml.FlowMappingStartToken)
        depth = max(0, depth - isinstance(token, yaml.FlowSequenceEndToken | yaml.FlowMappingEndToken))
        if depth > MAX_YAML_DEPTH:
            raise BadInput("this script is nested too deeply")
        if count > MAX_YAML_TOKENS:
            raise TooLarge(f"a script in YAML can have at most {MAX_YAML_TOKENS:,} keys, values and marks")
