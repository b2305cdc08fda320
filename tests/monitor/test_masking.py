import pytest
from hypothesis import given
from hypothesis import strategies as st

from monitor import Meeting, Settings
from monitor.events import Utterance
from monitor.masking import mask_event, mask_text
from monitor.parsing import parse_events


@pytest.mark.parametrize(
    ("text", "masked"),
    [
        ("My card is 4111 1111 1111 1111, thanks", "My card is [card], thanks"),
        ("It's 4111, 1111, 1111, 1112.", "It's [card]."),
        ("3782-822463-10005", "[card]"),
        ("Call (555) 010-0199 or +44 20 7946 0958.", "Call [phone] or [phone]."),
        ("ring 555-0199", "ring [phone]"),
        ("oh seven seven double oh nine oh one two three please", "[phone] please"),
        ("Write to ana.b+x@mail.example.org.", "Write to [e-mail]."),
        ("it is ana dot silva at example dot com okay", "it is [e-mail] okay"),
    ],
)
def test_numbers_and_addresses_are_masked_as_typed_and_as_spoken(text, masked):
    assert mask_text(text) == masked


@pytest.mark.parametrize(
    "text",
    ["We made 1,250,000 in 2025-2026.", "By 2026-03-10 at 10:30", "10.03.2026", "2 500 000 euros", "one or two of us"],
)
def test_other_numbers_stay(text):
    assert mask_text(text) == text


@given(st.text("0123456789", min_size=13, max_size=19), st.sampled_from(["", " ", "-"]))
def test_no_digit_of_a_card_survives(digits, separator):
    card = separator.join(digits[start : start + 4] for start in range(0, len(digits), 4))
    assert mask_text(f"pay with {card} now") == "pay with [card] now"


def test_masking_reaches_drafts_unknown_fields_and_callers_and_keeps_resending_safe():
    meeting = Meeting(settings=Settings(model="none", mask=True), analyzers=[])
    for caller in ("+15550100199", "+15550100199", "+15550100177"):
        meeting.say("Mail ana@example.org", caller, id=caller[-2:], raw={"words": ["ana@example.org"]})
    meeting.say("or 555 010 0199", final=False)
    result = meeting.result()
    assert "example" not in str(result)
    assert "0199" not in str(result)
    assert len({row["speaker"] for row in result["utterances"]}) == len(result["utterances"]) == 2


def test_a_caller_has_the_same_masked_name_in_every_event():
    caller = "+15550100199"
    events = [
        {"text": "Hi", "speaker": caller},
        {"type": "rename", "speaker": "Ana", "to": caller},
        {"type": "vote", "poll": "q", "member": caller, "choice": 0, "confidence": 70},
    ]
    said, rename, vote = map(mask_event, parse_events(events))
    assert said.speaker == rename.to == vote.member
    assert said.speaker.startswith("[phone] ")


def test_a_masked_name_stays_within_the_limit():
    masked = mask_event(Utterance(text="Hi", speaker="a@b.c " * 33))
    assert Utterance(text="Hi", speaker=masked.speaker).speaker.startswith("[e-mail]")
