import pytest

from monitor import Meeting
from monitor.analyzers.drift import Drift
from monitor.analyzers.drift.posts import own_words
from monitor.settings import Settings
from monitor.testing import AnalyzerContract
from tests.support import DEMO, read_events

QUESTION = "My bicycle chain keeps slipping when I pedal hard uphill. Should I replace the chain or the cassette?"
ANSWERS = [
    "Measure the chain for stretch first. If it is worn, replace the cassette with it, or it will still skip.",
    "Check the derailleur cable tension too. A quarter turn of the barrel adjuster often stops the gears jumping.",
    "A bent hanger makes the chain slip under load. Any bike shop can straighten it in ten minutes.",
]
STRAYS = [
    "The election results were a disgrace, and the prime minister should resign over the tax scandal.",
    "Parliament never listens to voters. The opposition would raise taxes just the same.",
    "My aunt stood for the council once and lost by eleven votes after a recount.",
    "Proportional representation would fix the voting system, but the big parties will never allow it.",
]
PHOTOS = "Use a wide aperture and a tripod for portraits, and edit the raw photographs in Lightroom."


class TestContract(AnalyzerContract):
    analyzer = Drift
    settings = Settings(model="none")
    own_events = ({"type": "on_topic", "utterance": "40"},)

    def _usual_kind(self):
        return "forum"


def posts(texts):
    return [{"id": str(at), **(text if isinstance(text, dict) else {"text": text})} for at, text in enumerate(texts)]


def thread(texts, settings=None, **info):
    meeting = Meeting(analyzers=[Drift], settings=settings, **{"kind": "forum", "anchor": QUESTION, **info})
    meeting.feed_all(posts(texts))
    return meeting


def column(meeting, name="on_topic"):
    return [row[name] for row in meeting.result()["utterances"]]


def test_each_post_gets_a_verdict_and_the_alert_points_to_the_first_stray():
    meeting = thread([*ANSWERS[:2], *STRAYS])
    assert column(meeting) == [True] * 2 + [False] * 4
    assert [(alert.evidence[0], alert.status) for alert in meeting.alerts] == [("2", "active")]
    meeting.feed_all({"text": text} for text in ANSWERS)
    assert [alert.status for alert in meeting.alerts] == ["cleared"]


def test_the_demo_thread_has_one_alert():
    meeting = Meeting(analyzers=[Drift])
    meeting.feed_all(read_events(DEMO / "forum-thread.jsonl"))
    assert len(meeting.alerts) == 1


def test_single_strays_and_thanks_raise_no_alert():
    meeting = thread([ANSWERS[0], STRAYS[0], *["Thanks!", "lol", "Yes, it is."] * 4, ANSWERS[1], ANSWERS[2], STRAYS[1]])
    assert meeting.alerts == []
    assert False not in column(meeting)[2:-1]


@pytest.mark.parametrize(
    "question",
    [
        "Why?",
        "How much does that cost?",
        "Which cassette would you recommend?",
        "Does it need any special tools?",
        "Is that covered by the warranty?",
        "Thanks! How often should the chain be replaced? Mine is two years old.",
    ],
)
@pytest.mark.parametrize("model", [{}, {"model": "none"}])
def test_a_short_follow_up_is_never_flagged(question, model):
    for parent in ({}, {"reply_to": "0"}):
        assert column(thread([ANSWERS[0], {"text": question, **parent}], Settings(**model)))[1] is True


def test_a_short_question_on_another_subject_is_flagged():
    assert column(thread(["Anyone know a cheap sushi restaurant downtown?"])) == [False]


def test_a_reply_is_read_with_its_parent():
    parent = "A dirty chain slips. Clean the chain in white spirit, and then dip it in melted paraffin wax."
    reply = "Plain candle wax melted in a slow cooker works as well as paraffin, and white spirit can be reused."
    alone, attached = (
        column(thread([parent, {"text": reply, **to}]), "relevance")[1] for to in ({}, {"reply_to": "0"})
    )
    assert attached > max(alone, 0.5)


@pytest.mark.parametrize(
    "post",
    [
        "> {quote}\n\n{own}",
        "On Monday, Ana wrote:\n> {quote}\n{own}",
        "<blockquote>{quote}<blockquote>{quote}</blockquote>{quote}</blockquote><p>{own}</p>",
        '[quote="Ana, post:1"]{quote}[/quote] {own}',
        "{own}\n-- \n{quote}",
        "{own} ---------- {quote}",
        "{own}\n\nSent from my iPhone",
        '{own} <img src="http://example.org/a.gif" alt="{quote}',
    ],
)
def test_quotes_and_signatures_are_not_the_authors_words(post):
    assert own_words(post.format(own=STRAYS[0], quote=QUESTION)) == STRAYS[0]


def test_quoting_the_question_does_not_make_a_post_relevant():
    assert column(thread([f"> {QUESTION}\n{STRAYS[0]}"]), "relevance") == column(thread(STRAYS[:1]), "relevance")


def test_an_ending_that_an_author_repeats_is_a_signature():
    signed = [
        {"speaker": "ana", "text": f"{text} Ride your bicycle, oil your chain"} for text in (ANSWERS[0], STRAYS[0])
    ]
    assert column(thread(signed)) == [True, False]


def test_without_an_anchor_the_first_post_is_the_question():
    assert column(thread([QUESTION, ANSWERS[0], STRAYS[0]], anchor=None, title="Help")) == [True, True, False]


def test_open_chat_can_be_exempted():
    settings = Settings(drift={"exempt": ["open chat"]})
    exempt = thread(STRAYS, settings, title="Friday OPEN CHAT!")
    assert (exempt.alerts, set(column(exempt))) == ([], {None})
    assert len(thread(STRAYS, settings, title="Open chatter from my chain").alerts) == 1


def test_a_lesson_is_kept_for_the_forum_without_its_words(server, meeting_id):
    def start(name, group, text):
        header = {"type": "meeting", "kind": "forum", "anchor": QUESTION, "group": group}
        server.send(meeting_id + name, [header, *posts([text])])
        return server.result(meeting_id + name)["utterances"][0]["on_topic"]

    later = "For portraits I prefer a prime lens at a wide aperture, and I always shoot raw photographs."
    assert start("first", meeting_id, PHOTOS) is False
    server.send(meeting_id + "first", {"type": "on_topic", "utterance": "0", "keep": True})
    assert start("same", meeting_id, later) is True
    assert start("other", "another forum", later) is False


def test_what_is_kept_holds_no_words():
    meeting = thread([PHOTOS], group="cyclists")
    meeting.feed({"type": "on_topic", "utterance": "0", "keep": True})
    kept = meeting._engine.analyzer("drift").memories()
    assert len(kept["cyclists"]["subjects"]) == 1
    assert "tripod" not in str(kept)
