"""Whatever a file holds, it is read or refused with a cause, at a cost in step with its size."""

import gzip
import json
import re
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from monitor.agenda import read_agenda
from monitor.errors import BadInput, TooLarge
from monitor.influence import read_answers
from monitor.language.synonyms import read_synonyms
from monitor.script import read_script
from monitor_plugins.forums.discourse_posts import post_event
from monitor_plugins.forums.html_text import own_words
from tests.archives import unzipped, zipped
from tests.plugins.files.support import QUIRKS, SAMPLES, json_lines, read, said, word_file

SLACK = SAMPLES / "slack_export"
TURN = {"type": "Turn", "end_of_turn": True, "turn_order": 0, "transcript": "Hi", "words": [{"start": 1, "end": 2}]}
TRANSCRIPTS = [
    *(path.read_bytes() for path in sorted(SAMPLES.glob("*.*")) if path.stem not in ("expected", "deviations")),
    (SAMPLES / "convokit" / "utterances.jsonl").read_bytes(),
    (QUIRKS / "13_vexa_drafts.jsonl").read_bytes(),
    zipped({path.relative_to(SLACK).as_posix(): path.read_bytes() for path in sorted(SLACK.rglob("*.json"))}),
    json_lines(TURN).encode(),
    b'{"type": "meeting", "title": "Plan"}\n{"text": "Hi", "start": 1}\n',
    b"date,time,duration,name,message\n13/03/2026,9:30:00,4,Ana,Hi\n",
]
CASES = [
    *((read, data) for data in TRANSCRIPTS),
    (read_agenda, b"# Plan\n1. Budget (10 min)\n   - Figures\n2. 9:00-9:30 Hiring\n"),
    (read_script, b"# Call\n## Greet (due 1:30)\n- Hello\n## Avoid\n- cheap -> low\n"),
    (read_script, b"steps:\n  - id: greet\n    text: [Hi, Hello]\n    due: 90\n"),
    (read_script, b'{"steps": [{"title": "Greet", "due": 90}], "synonyms": {"hi": ["hello"]}}'),
    (read_synonyms, b"avatar: Ethan, Ava\n"),
    (read_answers, b"member,question,prior,posterior\nAna,1,0.7,0.8\n"),
]
PIECE = re.compile(rb'"[^"\n]*"|[\d.]+|\w+|\W')
ODD_PIECES = [
    *(b"", b"\n", b"\0", b"\xff", b":", b",", b'"', b"<", b"#", b"null", b"[]", b"{}", b"1.5", b"-1", b"1e308"),
    *(b"9" * 400, b"9" * 5000, b'"\\ud800"', b'"\\u0000"', b"9999-12-31T23:59:59", b"0001-01-01", "²".encode()),
]


def damaged(data, chance):
    if data.startswith(b"PK") and chance.random() < 0.5:
        members = unzipped(data)
        name = chance.choice([name for name in members if name.endswith((".json", "document.xml"))])
        return zipped(members | {name: damaged(members[name], chance)})
    piece = chance.choice(list(PIECE.finditer(data)))
    return data[: piece.start()] + chance.choice(ODD_PIECES) + data[piece.end() :]


@settings(max_examples=300)
@given(st.integers(0, len(CASES) - 1), st.randoms(use_true_random=True))
def test_a_damaged_file_is_read_or_refused_and_no_reader_crashes(case, chance):
    reader, data = CASES[case]
    refusal = b""
    try:
        reader(damaged(data, chance))
    except BadInput as error:
        refusal = str(error).encode()
    assert not re.search(rb"the reader \w+ failed", refusal)


def understated(data):
    """The archive says that its only member is shorter than it is."""
    size = data.index(b"PK\x01\x02") + 24
    return data[:size] + (2).to_bytes(4, "little") + data[size + 4 :]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        pytest.param(json_lines(TURN | {"transcript": 1.5}), "line 1: text", id="number as text"),
        pytest.param(json_lines(TURN | {"words": [{"start": 10**400, "end": 1}]}), "wrong type", id="huge time"),
        pytest.param("start,duration,text\n2026-03-10 09:00,1e300,Hi", "row 2, column duration", id="long turn"),
        pytest.param("start,text\n31/12/9999 99:00,Hi", "row 2, column start", id="late date"),
        pytest.param(json_lines({"title": "\0", "post_stream": {"posts": []}}), "title", id="NUL in a title"),
        pytest.param(understated(zipped({"utterances.jsonl": " " * 999})), "damaged", id="false size"),
        pytest.param(zipped({"utterances.jsonl": "{}"}, zipfile.ZIP_BZIP2), "unusual", id="bzip2"),
        pytest.param(zipped({"a/" * 30_000: ""}), "nested", id="deep folders"),
        pytest.param("00:01.000 --> 00:02.000\n" + "(" * 300_000 + "\nHi", "200 characters", id="brackets"),
        pytest.param("Ana: a" + "\u0301\u0316" * 200_000, "100000 characters", id="accents"),
    ],
)
def test_the_cause_is_named(content, cause):
    with pytest.raises(BadInput, match=cause):
        read(content)


@pytest.mark.parametrize(
    ("head", "repeated", "times"),
    [
        (b"Ana: Hi", b"\n", 1_200_000),
        (b"WEBVTT", b"\n", 1_200_000),
        (b"speaker,text", b"\n", 1_200_000),
        (b"09:00:00 From Ana to Everyone:\n\tHi", b"\n", 1_200_000),
        (b"speaker,text\n", b"," * 999 + b"\n", 5100),
        (b"Ana: ", b"ab ", 400_000),
        (b'{"segments": [', b"{},", 5_100_000),
        (b"<rss>", b"<a/>", 3_100_000),
    ],
    ids=["text", "captions", "rows", "chat", "cells", "turn", "json", "feed"],
)
def test_a_small_file_that_would_fill_the_memory_is_refused(head, repeated, times):
    with pytest.raises(TooLarge, match="at most"):
        read(gzip.compress(head + repeated * times, 1))


def test_a_word_file_of_countless_tags_is_refused():
    members = unzipped(word_file(["Ana: Hi"]))
    members["word/document.xml"] = members["word/document.xml"].replace(b"<w:p>", b"<w:p/>" * 3_000_000 + b"<w:p>")
    with pytest.raises(TooLarge, match="tags"):
        read(zipped(members))


def test_half_an_emoji_is_replaced_and_a_whole_one_kept():
    assert said(json.dumps({"text": "\U0001f600 \\ud83d \ud83d"})) == [(None, "\U0001f600 \\ud83d \ufffd")]


def test_a_feeds_author_may_hold_countless_brackets():
    feed = f"<rss><channel><item><title>Hi</title><author>a@{'(' * 5000}</author></item></channel></rss>"
    assert [text for _, text in said(feed)] == ["Hi"]


def test_a_post_edited_in_the_year_one_is_refused():
    with pytest.raises(BadInput, match="revision"):
        post_event({"post_number": 1, "cooked": "Hi", "updated_at": "0001-01-01T00:00:00"})


def test_html_with_countless_attributes_or_open_tags_keeps_its_words():
    assert own_words("<p " + " ".join(f"a{number}" for number in range(100_000)) + ">Hi") == "Hi"
    assert own_words("Hi" + "<b>" * 100_000 + "</i>" * 100_000) == "Hi"
    assert own_words("é " * 20_000) == ("é " * 20_000).strip()
