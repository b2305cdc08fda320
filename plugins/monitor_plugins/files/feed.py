"""A saved RSS or Atom feed."""

import re

from monitor.analyzer import Options
from monitor.plugin import Conversation, InputFile, Reader
from monitor_plugins.forums.feed_entries import read_feed

_ROOT = re.compile(rb"<(?:rss|(?:\w+:)?feed|rdf:RDF)[\s>]")


class FeedReader(Reader[Options]):
    name = "feed_file"
    priority = 65

    def recognises(self, file: InputFile) -> bool:
        # A feed may declare any encoding, so this looks at the bytes.
        head = file.data[:5000].replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n")
        return head.startswith(b"<") and bool(_ROOT.search(head))

    def read(self, file: InputFile) -> list[Conversation]:
        feed = read_feed(file.data)
        return [Conversation([feed.info, *feed.posts])]
