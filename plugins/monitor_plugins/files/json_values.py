"""JSON as one document, one list or one value a line, with the line on which each value begins."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from monitor.errors import BadInput, TooLarge

MAX_VALUES = 10_000_000

_DECODER = json.JSONDecoder()  # it lets NaN through, so that validation can name the field
_SPACE = re.compile(r"\s*(?:(?://|```)[^\n]*\s*)*")  # with the comments and code fences that copying leaves
_OPENING = re.compile(r"\s*(?:(?://|```)[^\n]*\n\s*)*(?:\{|\[\s*[{\]])")
_HALF_A_CHARACTER = re.compile(r"\\(?:\\|u[dD][89abAB]\w\w\\u[dD][c-fC-F]\w\w|(u[dD][89a-fA-F][\da-fA-F]{2}))")


def looks_like_json(text: str) -> bool:
    return bool(_OPENING.match(text[:5000]))


def json_values(text: str, line: int = 1) -> Iterator[tuple[str, Any]]:
    """Each value and its place. The items of an outermost list count as values."""
    if len(text) > MAX_VALUES and sum(map(text.count, ",[{\n")) > MAX_VALUES:
        raise TooLarge(f"a JSON file can have at most {MAX_VALUES:,} values and lines")
    # JavaScript programs cut emoji in two when they shorten a text, and half of one cannot be stored or printed.
    text = _HALF_A_CHARACTER.sub(lambda escape: r"\ufffd" if escape[1] else escape[0], text)
    position = counted = 0
    in_list = after_item = False
    while (position := _SPACE.match(text, position).end()) < len(text):  # type: ignore[union-attr]
        line += text.count("\n", counted, position)
        counted = position
        if text[position] in ("]" + "," * after_item if in_list else "["):
            in_list, after_item = text[position] != "]", False
            position += 1
            continue
        try:
            value, position = _DECODER.raw_decode(text, position)
        except json.JSONDecodeError as error:
            where = f"line {line + text.count(chr(10), counted, error.pos)}, column {error.colno}"
            raise BadInput(f"line {line}: not valid JSON ({error.msg.removesuffix(' at')} at {where})") from error
        except (RecursionError, ValueError) as error:
            raise BadInput(f"line {line}: this JSON is nested too deeply, or holds too long a number") from error
        after_item = True
        yield f"line {line}", value
    if in_list:
        raise BadInput(f"line {line}: not valid JSON (the list is not closed; the file may be cut short)")


def first_object(text: str) -> dict[str, Any]:
    """What readers recognise a JSON file by. Empty if the text does not begin with an object."""
    with suppress(BadInput, StopIteration):
        if looks_like_json(text) and isinstance(value := next(json_values(text))[1], dict):
            return value
    return {}
