"""RSS and Atom feeds as utterances."""

import html
import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from email.utils import parseaddr, parsedate_to_datetime
from hashlib import sha256
from typing import TYPE_CHECKING
from urllib.parse import urljoin

from pydantic import ValidationError

from monitor.documents import decode
from monitor.errors import BadInput, TooLarge, explain
from monitor.events import MAX_TEXT_CHARACTERS, MeetingInfo, Utterance
from monitor_plugins.forums.discourse_posts import thread_info
from monitor_plugins.forums.html_text import own_words

if TYPE_CHECKING:
    from lxml.etree import _Element

_Fields = dict[str, "_Element"]
_DECLARED_ENCODING = re.compile(rb"\s*<\?xml[^>]*encoding=[\"'](?!utf|idna|punycode)([\w-]+)", re.IGNORECASE)
_STRAY_AMPERSAND = re.compile(r"(<!\[CDATA\[.*?(?:\]\]>|\Z))|&(?!#|(?:amp|lt|gt|quot|apos);)(\w+;)?", re.DOTALL)
_DISCOURSE_GUID = re.compile(r"-post-\d+-(\d+)$")
MAX_TAGS = 3_000_000
_MEDIA_RSS = "{http://search.yahoo.com/mrss/}"


@dataclass(frozen=True)
class Feed:
    info: MeetingInfo
    posts: list[Utterance]
    """Oldest first, one for each id. Feeds do not number edits, so all have revision 0."""


def read_feed(data: bytes, url: str = "") -> Feed:
    """`url` is where the feed came from, for relative links."""
    root = _parse(data)
    channel = _fields(_fields(root).get("channel", root))
    posts: dict[str | None, Utterance] = {}
    for entry in root.iter("{*}item", "{*}entry"):
        try:
            if post := _post(_fields(entry), url):
                posts.setdefault(post.id, post)
        except ValidationError as error:
            raise BadInput(f"line {entry.sourceline}: {explain(error)}") from error
    ordered = list(posts.values())[::-1]  # feeds list the newest first
    if all(post.start for post in ordered):
        ordered.sort(key=lambda post: post.start or 0)
    opening = ordered[0].text if ordered else None
    if ordered and (guid := _DISCOURSE_GUID.search(ordered[0].id or "")) and guid[1] != "1":
        # Discourse's feed of a topic holds only recent posts, and has the opening post as its description.
        opening = _words(channel, "description")
    return Feed(thread_info(_words(channel, "title") or None, opening, _link(channel, url)), ordered)


def _parse(data: bytes) -> "_Element":
    from lxml import etree

    if data.count(b"<") + data.count(b"&") > MAX_TAGS:
        raise TooLarge(f"a feed can have at most {MAX_TAGS:,} tags and entities")
    if declared := _DECLARED_ENCODING.match(data):
        with suppress(LookupError, UnicodeError):
            data = data.decode(declared[1].decode()).encode()
    # Many feeds hold bare ampersands and HTML's entities, which XML forbids.
    text = _STRAY_AMPERSAND.sub(lambda found: found[1] or html.escape(html.unescape(found[0])), decode(data).lstrip())
    try:
        root = etree.fromstring(text.encode(), etree.XMLParser(encoding="utf-8", resolve_entities=False))
    except etree.XMLSyntaxError as error:
        raise BadInput(f"line {error.lineno}: the feed is not well-formed XML: {error.msg}") from error
    if etree.QName(root).localname not in ("rss", "feed", "RDF"):
        raise BadInput("this is not an RSS or Atom feed")
    return root


def _fields(parent: "_Element") -> _Fields:
    """The first child of each name, whatever its namespace."""
    return {
        str(child.tag).rpartition("}")[2]: child
        for child in parent.iterchildren("{*}*", reversed=True)
        if child.get("rel", "alternate") == "alternate" and not str(child.tag).startswith(_MEDIA_RSS)
    }


def _post(entry: _Fields, base: str) -> Utterance | None:
    link = _link(entry, base)
    text = _words(entry, "encoded", "content", "description", "summary", "title", link_back=link)
    if not text:
        return None
    written = _text(entry, "published", "pubDate", "date", "updated")
    identity = _text(entry, "guid", "id") or link or ""
    return Utterance(
        id=identity if 0 < len(identity) <= 500 else sha256((identity or written + text).encode()).hexdigest(),
        speaker=_author(entry),
        text=text[:MAX_TEXT_CHARACTERS],
        start=_date(written),
        url=link,
    )


def _text(fields: _Fields, *names: str) -> str:
    return next((text for name in names if name in fields and (text := (fields[name].text or "").strip())), "")


def _words(fields: _Fields, *names: str, link_back: str | None = None) -> str:
    from lxml import etree

    for element in (fields[name] for name in names if name in fields):
        markup = element.text or ""
        if len(element):
            markup += "".join(etree.tostring(child, encoding="unicode") for child in element)
        elif element.get("type", "text" if "2005/Atom" in str(element.tag) else "html") == "text":
            markup = html.escape(markup)
        if markup.strip():
            return own_words(markup, link_back)
    return ""


def _link(fields: _Fields, base: str) -> str | None:
    link = (fields["link"].get("href") or _text(fields, "link")) if "link" in fields else ""
    with suppress(ValueError):
        if link and (link := urljoin(base, link)).lower().startswith(("http://", "https://")):
            return link
    return None


def _author(entry: _Fields) -> str | None:
    name = _text(entry, "creator", "author") or ("author" in entry and _text(_fields(entry["author"]), "name")) or ""
    if "@" in name[1:]:  # RSS has `address (Name)`
        name = parseaddr(name[:300])[0] or name
    return name.removeprefix("@")[:200] or None


def _date(text: str) -> datetime | None:
    for read in (datetime.fromisoformat, parsedate_to_datetime):
        with suppress(ValueError, OverflowError):
            date = read(text)
            return date if date.tzinfo else date.replace(tzinfo=UTC)
    return None
