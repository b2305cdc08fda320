"""The author's own words in the HTML of a post."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from lxml.etree import _Element

_NOT_THE_AUTHORS = {"aside", "blockquote", "script", "style", "svg", "iframe"}
_NOT_THE_AUTHORS_CLASSES = {"onebox", "lightbox-wrapper", "lazy-video-container", "poll-info"}
_BLOCKS = {"p", "div", "br", "hr", "li", "pre", "tr", "td", "th", "summary", "h1", "h2", "h3", "h4", "h5", "h6"}


def own_words(html: str, link_back: str | None = None) -> str:
    """A line a paragraph, without quotes, link previews and pictures, or links to the address `link_back`."""
    from lxml import etree

    root = etree.HTML(f"<meta charset=utf-8><body>{html}".encode(errors="replace"))
    lines = (" ".join(line.split()) for line in "".join(_pieces(root, link_back)).split("\0"))
    return "\n".join(filter(None, lines))


def _pieces(element: "_Element", link_back: str | None) -> Iterator[str]:
    """Text, with a NUL (which parsed HTML never holds) wherever a line ends."""
    if (
        not isinstance(element.tag, str)
        or element.tag in _NOT_THE_AUTHORS
        or not _NOT_THE_AUTHORS_CLASSES.isdisjoint(element.get("class", "").split())
        or (link_back and element.get("href") == link_back)
    ):
        yield " "
        return
    edge = "\0" if element.tag in _BLOCKS else ""
    yield edge + (element.text or "")
    for child in element:
        yield from _pieces(child, link_back)
        yield child.tail or ""
    yield edge
