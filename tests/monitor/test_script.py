import io
import json
from contextlib import suppress

import docx
import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from monitor.errors import BadInput
from monitor.script import Script, read_script

MARKDOWN = """# Card call
Speaker: Agent

## 1. Greet (due 0:30)
Hello, how can
I help?
Or: Good morning.

## Offer (optional, any order)
- "Would you like alerts?"
- Shall I turn on alerts?

## Act (variant: lost)
I will block it.

## Act (variant: abroad)
I will unlock it.

## Don’t say
- calm down -> I understand
- guarantee

## Synonyms
- card: Visa, Mastercard
"""
FIELDS = {
    "title": "Card call",
    "speaker": "Agent",
    "steps": [
        {"title": "Greet", "text": "Hello, how can I help?", "wordings": ["Good morning."], "due": 30},
        {
            "title": "Offer",
            "text": ["Would you like alerts?", "Shall I turn on alerts?"],
            "optional": True,
            "ordered": False,
        },
    ],
    "variants": {
        "lost": [{"title": "Act", "text": "I will block it."}],
        "abroad": [{"title": "Act", "text": "I will unlock it."}],
    },
    "avoid": [{"text": "calm down", "instead": "I understand"}, "guarantee"],
    "synonyms": {"card": ["Visa", "Mastercard"]},
}


def word(markdown):
    document, saved = docx.Document(), io.BytesIO()
    for line in markdown.splitlines():
        marker, _, rest = line.partition(" ")
        style = {"#": "Title", "##": "Heading 1", "-": "List Bullet"}.get(marker)
        document.add_paragraph(rest if style else line, style)
    document.save(saved)
    return saved.getvalue()


def test_markdown_gives_every_part():
    script = read_script(MARKDOWN.encode())
    greet, offer, act = script.steps_of("abroad")
    assert (greet.id, greet.text, greet.wordings, greet.due) == (
        "greet",
        "Hello, how can I help?",
        ["Good morning."],
        30,
    )
    assert (offer.required, offer.ordered, act.text) == (False, False, "I will unlock it.")
    assert (script.variants, script.avoid[0].instead) == (["lost", "abroad"], "I understand")
    assert Script.model_validate(script.model_dump()).model_dump() == script.model_dump()


@pytest.mark.parametrize(
    "data",
    [
        word(MARKDOWN),
        yaml.safe_dump(FIELDS, sort_keys=False).encode(),
        json.dumps(FIELDS).encode(),
        json.dumps({"type": "meeting", "script": FIELDS}).encode("utf-16"),
        MARKDOWN.replace("\n", "\r\n").encode("cp1252"),
    ],
    ids=["Word", "YAML", "JSON", "event", "Windows"],
)
def test_every_format_gives_the_same_script(data):
    assert read_script(data).model_dump() == read_script(MARKDOWN.encode()).model_dump()


@pytest.mark.parametrize(
    "text",
    [
        "# Open\nHello there.\n# Close\nGoodbye now.",
        "# Call\nAbout this script.\n## Part one\n### Step 1: Open\n> Hello there.\n### Close:\nGoodbye now.",
        "Open\n----\nHello there.\n\nClose\n-----\nGoodbye now.",
        "**Open**\nHello there.\n\n**Close**\nGoodbye now.",
        "Open\nHello there.\n\nClose\nGoodbye now.",
        "Our call\n\n1. Open\nHello there.\n2) Close\nGoodbye now.",
        "# Call\n- Open: Hello there.\n- Close: Goodbye now.",
        "| Step | Wording |\n|---|---|\n| Open | Hello there. |\n| Close | Goodbye now. |",
        "steps:\n  open: Hello there.\n  close: Goodbye now.",
        '```json\n{"steps": {"open": "Hello there.", "close": "Goodbye now."}}\n```',
    ],
)
def test_other_ways_to_lay_out_steps(text):
    steps = [(step.id, step.text) for step in read_script(text.encode()).steps]
    assert steps == [("open", "Hello there."), ("close", "Goodbye now.")]


def test_a_variant_heading_holds_the_steps_beneath_it():
    script = read_script(
        b"# Open\nHi.\n# Variant: calm\n## Skill\nStay calm.\n# Variant: fast\n## Act\nNow.\n# End\nBye."
    )
    assert [step.id for step in script.steps_of("fast")] == ["open", "act", "end"]


@pytest.mark.parametrize(
    ("written", "seconds"), [("90", 90), ("1:30", 90), ("1.5 min", 90), ("1m 30s", 90), ("1:00:00", 3600)]
)
def test_due_times(written, seconds):
    assert read_script(f"# Open (due {written})\nHi.".encode()).steps[0].due == seconds
    assert read_script(f"steps:\n- text: Hi.\n  due: {written}".encode()).steps[0].due == seconds


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "no steps"),
        (b"\x00\x01\xff\x00\x00\x80", "not text"),
        (b'{"steps": [\n{"id": }]}', "line 2"),
        (b"steps:\n  - id: a\n   text: [b", "line 3"),
        (b"steps:\n  - &a hello\n  - *a", "aliases"),
        (b'{"steps": [{"id": "a"}]}', "steps.0.text"),
        (b'{"steps": [{"text": "a", "requierd": false}]}', 'did you mean "required"'),
        (b'// ours\n{"steps": ["a"]}', "line 1: this is not valid JSON"),
        (b'{"steps": 3}', "steps must be a list"),
        (b"# Open\nHi.\n# Open\nHello.", 'two steps are called "open"'),
        (b"# Open (due 3 fortnights)\nHi.", "such as 90"),
        (b"# Open\nHi.\n# Synonyms\ncard", "other word"),
        (b"Say this.\n" * 301, "at most 300"),
        (b"# Open\n" + b"Hi. " * 2001, "2,000 sentences"),
        (b"word " * 200_000, "at most 500,000"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_script_names_the_cause(data, cause):
    with pytest.raises(BadInput, match=cause):
        read_script(data)


PIECES = [
    "#",
    "## ",
    "\n",
    "- ",
    "1. ",
    "|",
    "**",
    "(due 5)",
    "Variant: ",
    "Synonyms",
    ":",
    "a",
    "Or:",
    "---",
    "Avoid",
    "steps:",
]
VALUES = st.recursive(
    st.none() | st.integers() | st.sampled_from(["", "a"]),
    lambda inner: (
        st.lists(inner, max_size=2)
        | st.dictionaries(st.sampled_from(["steps", "text", "wordings", "variants", "name", "title", "avoid"]), inner)
    ),
)


@given(st.lists(st.sampled_from(PIECES)).map("".join) | VALUES.map(json.dumps))
def test_any_file_is_read_or_refused(text):
    with suppress(BadInput):
        assert read_script(text.encode()).steps


def test_a_file_becomes_a_live_meetings_script(server, meeting_id):
    server.send(meeting_id, {"speaker": "Agent", "text": "Hello, how can I help you?"})
    path = f"/api/meetings/{meeting_id}/script"
    assert server.http.put(path, content=b"").status_code in (400, 422)
    assert server.http.put(path, content=word(MARKDOWN)).json()["title"] == "Card call"
    assert server.result(meeting_id)["adherence"]["covered"] == ["greet"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("steps: " + "[" * 400_000, "nested too deeply"),
        ("steps: [" + "a," * 30_000 + "]", "at most 50,000"),
        ('steps:\n - "\\U99999999"', "not valid YAML"),
        ('{"steps": [{"text": "Hi", "due": ' + "9" * 5000 + "}]}", "too long a number"),
        ('{"steps": [{"title": []}]}', "steps.0.title"),
        ('{"steps": ["Hi"], "synonyms": {"a": ["\\ud800"]}}', "half a character"),
    ],
    ids=["deep", "long", "escape", "number", "empty list", "half a character"],
)
def test_a_damaged_or_oversized_script_is_refused(text, cause):
    with pytest.raises(BadInput, match=cause):
        read_script(text.encode())


def test_a_title_may_be_left_blank():
    assert read_script(b"title:\nsteps:\n  - Hello\n").title is None
