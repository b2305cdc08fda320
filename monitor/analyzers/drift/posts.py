"""A post's own words, without markup, quotations and signature. An address becomes the word "link"."""

import html
import re

_QUOTE_TAG = re.compile(r"<(/?)(?:blockquote|aside)\b[^<>]*>|\[(/?)quote\b[^\[\]]*\]", re.IGNORECASE)
_LINE_BREAK = re.compile(r"<(?:br|/?p|/div|/li)\b[^<>]*>", re.IGNORECASE)
_MARKUP = re.compile(
    r"</?[a-z][^<>]*>|<(?:a|img|div)\s[^<>]*|\[/?(?:[biu]|url|img|code|color|size)\b[^\[\]]*\]|(?<![\w.])@[\w.-]+",
    re.IGNORECASE,
)
_LINK = re.compile(r"(?:https?://|www\.)\S+")
_QUOTED_LINE = re.compile(r"^[ \t]*>.*|^On .{5,200} wrote:[ \t]*$|^.{1,60} (?:wrote|said):[ \t]*$", re.MULTILINE)
_SIGNATURE = re.compile(
    r"^(?:-- ?|Sent from my .{1,60}|(?:(?:best|kind|warm) )?(?:regards|wishes),?|(?:cheers|best|thanks),)[ \t]*$"
    r"|(?<![-_*=~|:])(?<!\| )(?:-{5}|_{5}|\*{7}|={7}|~{5})",
    re.MULTILINE | re.IGNORECASE,
)
MAX_SIGNATURE_CHARACTERS = 250


def _without_quote_blocks(text: str) -> str:
    kept, depth, position = [], 0, 0
    for tag in _QUOTE_TAG.finditer(text):
        if not depth:
            kept.append(text[position : tag.start()])
        depth = max(0, depth + (-1 if tag[1] or tag[2] else 1))
        position = tag.end()
    return "\n".join([*kept, text[position:]])


def own_words(post: str) -> str:
    text = _MARKUP.sub(" ", _LINE_BREAK.sub("\n", _without_quote_blocks(post)))
    text = _LINK.sub("link", _QUOTED_LINE.sub("", html.unescape(text))).strip()
    for mark in _SIGNATURE.finditer(text):
        rest = text[mark.end() :].strip("-_*=~ \n")
        # What follows a rule is a signature only if it is short, and something stands above it.
        if mark.start() and len(rest) <= MAX_SIGNATURE_CHARACTERS:
            return text[: mark.start()].strip()
    return text
