"""The conversions that the file readers share with the forum watchers and the meeting bots."""

import json

import pytest

from monitor.errors import BadInput
from monitor.events import Delete
from monitor_plugins.bots.vexa_messages import VexaTranscript
from monitor_plugins.forums.discourse_posts import post_event
from monitor_plugins.forums.feed_entries import read_feed
from monitor_plugins.forums.html_text import own_words
from tests.plugins.files.support import QUIRKS, SAMPLES, read

POST = {"post_number": 3, "topic_id": 42, "username": "ana", "cooked": "<p>Hi</p>", "updated_at": "2026-03-10T09:30Z"}


def rss(*items: str) -> str:
    return f"<rss><channel><title>Hours</title>{''.join(f'<item>{item}</item>' for item in items)}</channel></rss>"


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("<p>La<b>mp</b>s &amp;\ncafé</p><ul><li>one<li>two</ul>a<br>b", "Lamps & café\none\ntwo\na\nb"),
        ("<blockquote>Theirs</blockquote>Mine<!-- x --><script>run()</script>", "Mine"),
        ('<div class="lightbox-wrapper"><a><img alt="x"><span>1024×768 88 KB</span></a></div>', ""),
        ("", ""),
    ],
)
def test_own_words(html: str, text: str) -> None:
    assert own_words(html) == text


def test_a_post_links_to_itself_and_any_edit_raises_its_revision() -> None:
    post = post_event(POST, "https://forum.example.org/")
    assert (post.id, post.speaker, post.url) == ("3", "ana", "https://forum.example.org/t/42/3")
    assert post_event(POST | {"version": 2}).revision > post.revision
    assert post_event(POST | {"updated_at": "2026-03-10T09:30:05Z"}).revision > post.revision


def test_whispers_are_left_out_and_removed_posts_deleted() -> None:
    assert post_event(POST | {"post_type": 4}) is None
    for change in ({"hidden": True}, {"user_deleted": True}, {"deleted_at": "2026-03-11T00:00:00Z"}):
        assert post_event(POST | change) == Delete(id="3")


def test_a_saved_topic_is_anchored_on_its_opening_and_says_if_it_is_partial() -> None:
    topic = json.loads((SAMPLES / "discourse_topic.json").read_bytes())
    del topic["post_stream"]["posts"][2:]
    info = read(json.dumps(topic))[0].events[0]
    assert (info.kind, info.title) == ("forum", "Reading room hours (2 of 8 posts)")
    assert info.anchor.startswith("Reading room hours\nGood morning.")


def test_a_topics_feed_without_its_opening_post_is_anchored_on_the_description() -> None:
    text = rss("<guid>f-post-42-9</guid><description>Later</description>")
    assert read_feed(text.replace("<item>", "<description>Opening</description><item>").encode()).info.anchor == (
        "Hours\nOpening"
    )


def test_feeds_as_they_are_found() -> None:
    text = '<?xml version="1.0" encoding="windows-1251"?>' + rss(
        "<guid>b</guid><title>Q&A&nbsp;да</title><author>a@example.org (Ana)</author><link>/t/1?a=1&b=2</link>",
        "<guid>b</guid><title>Again</title>",
        "<description><![CDATA[<p>R&amp;D</p>]]></description><link>javascript:run()</link><pubDate>x</pubDate>",
    )
    posts = read_feed(text.encode("cp1251"), "https://example.org/feed").posts
    assert [(post.speaker, post.text, post.url) for post in posts] == [
        (None, "R&D", None),
        ("Ana", "Q&A да", "https://example.org/t/1?a=1&b=2"),
    ]


def test_atom_content_is_text_unless_it_says_otherwise() -> None:
    entries = (
        '<entry><id>2</id><content type="xhtml"><div xmlns="http://www.w3.org/1999/xhtml">a <b>b</b></div></content>'
        "</entry><entry><id>1</id><content>use &lt;b&gt;</content></entry>"
    )
    feed = read_feed(f'<feed xmlns="http://www.w3.org/2005/Atom">{entries}</feed>'.encode())
    assert [post.text for post in feed.posts] == ["use <b>", "a b"]


@pytest.mark.parametrize(("text", "message"), [("<rss>\n<channel><item>", "line 2"), ("<html/>", "not an RSS")])
def test_a_broken_feed_is_an_error(text: str, message: str) -> None:
    with pytest.raises(BadInput, match=message):
        read_feed(text.encode())


def test_vexa_drafts_repeats_corrections_and_retractions() -> None:
    transcript = VexaTranscript()
    messages = [json.loads(line) for line in (QUIRKS / "13_vexa_drafts.jsonl").read_bytes().splitlines()]
    finals = [[event.final for event in transcript.events(message)] for message in messages]
    assert finals == [[False], [True], [True], [], [True], [True]]
    messages[1]["confirmed"][0]["text"] = "The shelves arrive on Sunday."
    assert [(event.id, event.revision) for event in transcript.events(messages[1])] == [("s:0:1", 1)]
    retraction = {"type": "transcript_retract", "segment_ids": ["s:0:1", "s:0:pending"]}
    assert transcript.events(retraction) == [Delete(id="s:0:1")]
    with pytest.raises(BadInput, match="Vexa's transcript message"):
        transcript.events({"type": "transcript", "confirmed": [7]})
