"""The author's own words in the HTML of a post."""

from collections.abc import Mapping
from contextlib import suppress

MAX_MARKUP_CHARACTERS = 1_000_000  # ten times the text that is kept of a post
MAX_DEPTH = 256  # the parser searches all open tags at each end tag

_CHUNK_BYTES = 2**14
_NOT_THE_AUTHORS = {"aside", "blockquote", "script", "style", "svg", "iframe"}
_NOT_THE_AUTHORS_CLASSES = {"onebox", "lightbox-wrapper", "lazy-video-container", "poll-info"}
_BLOCKS = {"p", "div", "br", "hr", "li", "pre", "tr", "td", "th", "summary", "h1", "h2", "h3", "h4", "h5", "h6"}


def own_words(html: str, link_back: str | None = None) -> str:
    """A line a paragraph, without quotes, link previews and pictures, or links to the address `link_back`."""
    from lxml import etree

    # No tree is built: that takes quadratic time over a tag's attributes.
    words = _Words(link_back)
    markup = f"<meta charset=utf-8><body>{html[:MAX_MARKUP_CHARACTERS]}".encode(errors="replace")
    parser = etree.HTMLParser(target=words)  # type: ignore[call-overload]  # lxml needs only some of the methods
    with suppress(_TooDeep):
        for start in range(0, len(markup), _CHUNK_BYTES):  # an error in the target stops only the next chunk
            parser.feed(markup[start : start + _CHUNK_BYTES])
        parser.close()
    return words.close()


class _TooDeep(Exception):
    pass


class _Words:
    """A target of lxml's parser. It keeps text, with a NUL (which parsed HTML never holds) wherever a line ends."""

    def __init__(self, link_back: str | None) -> None:
        self._link_back = link_back
        self._pieces: list[str] = []
        self._depth = self._depth_left_out = 0

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        self._depth += 1
        if self._depth > MAX_DEPTH:
            raise _TooDeep
        if (
            self._depth_left_out
            or tag in _NOT_THE_AUTHORS
            or not _NOT_THE_AUTHORS_CLASSES.isdisjoint(attributes.get("class", "").split())
            or (self._link_back and attributes.get("href") == self._link_back)
        ):
            self._depth_left_out += 1
            self._pieces.append(" ")
        elif tag in _BLOCKS:
            self._pieces.append("\0")

    def end(self, tag: str) -> None:
        self._depth -= 1
        if self._depth_left_out:
            self._depth_left_out -= 1
        elif tag in _BLOCKS:
            self._pieces.append("\0")

    def data(self, text: str) -> None:
        if not self._depth_left_out:
            self._pieces.append(text)

    def close(self) -> str:
        lines = (" ".join(line.split()) for line in "".join(self._pieces).split("\0"))
        return "\n".join(filter(None, lines))
