"""Hides card numbers, phone numbers and e-mail addresses, as they are typed and as speech recognition writes them."""

import hashlib
import re
from typing import Any

from monitor.events import Event

MASKED_FIELDS = ("text", "title", "anchor")
NAME_FIELDS = ("speaker", "to", "member")
FEWEST_CARD_DIGITS, FEWEST_PHONE_DIGITS = 13, 7

_EMAIL = re.compile(
    r"(?<![\w.+-])[\w.+-]{1,64}(?:@[\w-]{1,63}(?:\.[\w-]{1,63}){1,8}"
    r"|(?: dot [\w-]{1,30}){0,3} at [\w-]{1,63}(?:(?: dot |\.)[\w-]{1,30}){0,2}"
    r"(?: dot |\.)(?:com|org|net|edu|gov|io|co|uk|de)\b)",
    re.IGNORECASE,
)
_SPOKEN = "zero|oh|one|two|three|four|five|six|seven|eight|nine|double|triple"
_DIGIT = re.compile(rf"\d|\b(?:{_SPOKEN})\b", re.IGNORECASE)
_DIGITS = re.compile(rf"\+?\(?(?:{_DIGIT.pattern})(?:[ .,()\u00a0–-]{{0,3}}(?:{_DIGIT.pattern}))+", re.IGNORECASE)
_OTHER_NUMBER = re.compile(
    r"[1-9]\d{0,2}(?:,\d{3})+(?:\.\d\d)?|[1-9]\d{0,2}(?:[ .]\d{3})*[ .]000"  # amounts
    r"|\d{4}-\d\d-\d\d(?: \d\d)?|\d\d?[.-]\d\d?[.-]\d{4}"  # dates
    r"|(?:19|20)\d\d(?:[ ,–-]+(?:19|20)\d\d){1,2}"  # years
)


def mask_text(text: str) -> str:
    return _DIGITS.sub(_mask_number, _EMAIL.sub("[e-mail]", text))


def mask_event(event: Event) -> Event:
    unknown = event.model_extra or {}
    masked = {name: _mask_value(value) for name, value in event if value and (name in MASKED_FIELDS or name in unknown)}
    names = {field: _mask_name(name) for field, name in event if field in NAME_FIELDS and isinstance(name, str)}
    return event.model_copy(update=masked | names)


def _mask_name(name: str) -> str:
    """People who dial in are named by their number. They stay apart, by too few bits to give the number away."""
    if (hidden := mask_text(name)) == name:
        return name
    return f"{hidden[:196]} {hashlib.sha256(name.encode()).hexdigest()[:3]}"  # a name has 200 characters at most


def _mask_number(match: re.Match[str]) -> str:
    digits = len(_DIGIT.findall(match[0]))
    if digits < FEWEST_PHONE_DIGITS or _OTHER_NUMBER.fullmatch(match[0]):
        return match[0]
    # No checksum is asked of a card: one misheard digit must not leave the others in the clear.
    return "[card]" if digits >= FEWEST_CARD_DIGITS and not match[0].startswith("+") else "[phone]"


def _mask_value(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _mask_value(inner) for name, inner in value.items()}
    if isinstance(value, list):
        return [_mask_value(inner) for inner in value]
    return mask_text(value) if isinstance(value, str) else value
