import pytest
from hypothesis import given
from hypothesis import strategies as st

from monitor import BadInput, Meeting, Settings
from monitor.errors import Conflict, NotFound
from monitor.testing import AnalyzerContract
from tests.monitor.toys import NO_MODEL, Pets, Timer, talk, toy_meeting


def fed(events, *analyzers):
    meeting = toy_meeting(*analyzers)
    for event in events:
        meeting.feed(event)
    return meeting


def texts(meeting):
    return [row["text"] for row in meeting.result()["utterances"]]


def test_updates_are_numbered_and_carry_each_alert_once():
    meeting = toy_meeting()
    updates = [meeting.feed(event) for event in talk("work", "cat", "cat", "cat", "work")]
    assert [(update.after, update.seq) for update in updates] == [(1, 2), (2, 3), (3, 4), (4, 5), (5, 6)]
    assert [[alert.utterance for alert in update.alerts] for update in updates] == [[], [], ["2"], [], []]
    assert [alert.status for alert in updates[-1].changed_alerts] == ["cleared"]


def test_sending_everything_again_changes_nothing():
    events = [{"type": "meeting", "title": "Pets"}, *talk("cat", "cat"), {"type": "delete", "id": "0"}, {"type": "end"}]
    meeting = fed(events)
    before = meeting.result()
    meeting.feed_all(events)
    assert meeting.result() == before


def test_a_late_retry_cannot_undo_a_correction():
    first = talk("cut")[0]
    assert texts(fed([first, {**first, "text": "cat", "revision": 1}, first])) == ["cat"]


def test_other_content_at_the_same_revision_refuses_the_whole_batch():
    meeting = fed(talk("work"))
    before = meeting.result()
    with pytest.raises(Conflict, match="send revision 1"):
        meeting.feed_all([*talk("more", first=1), *talk("other")])
    assert meeting.result() == before


def test_the_same_words_without_an_id_are_two_turns():
    assert texts(fed([{"text": "Yes."}, {"text": "Yes."}])) == ["Yes.", "Yes."]


def test_a_delete_that_overtakes_its_utterance_still_holds():
    assert texts(fed([{"type": "delete", "id": "0"}, *talk("secret", "work")])) == ["work"]


def test_unknown_fields_are_kept_and_cannot_pose_as_readings():
    row = fed([{"text": "work", "room": {"floor": 2}, "trail": "mine"}]).result()["utterances"][0]
    assert row["room"] == {"floor": 2}
    assert isinstance(row["trail"], int)


def test_dates_count_from_the_first():
    dates = ["2026-03-10T10:00:00+01:00", "2026-03-10T09:01:30Z"]
    meeting = fed([{"text": "work", "start": date} for date in dates])
    assert [row["start"] for row in meeting.result()["utterances"]] == [0, 90]


def test_provisional_text_is_shown_until_its_final_and_never_analysed():
    meeting = toy_meeting()
    for text in ("cat", "cat cat"):
        update = meeting.say(text, "Ana", id="1", final=False)
    assert (update.provisional, update.seq) == ([{"id": "1", "speaker": "Ana", "text": "cat cat"}], update.after)
    assert meeting.readings["pets"] == {"trail": 0}
    assert meeting.say("catalogue", "Ana", id="1").provisional == []
    assert meeting.say("late draft", "Ana", id="1", final=False).provisional is None


def test_the_end_clears_alerts_and_takes_only_what_was_said_before_it():
    meeting = fed([*talk("cat", "cat", first=1), {"type": "end"}])
    assert [alert.status for alert in meeting.alerts] == ["cleared"]
    meeting.feed(talk("late")[0])
    for event in (talk("new", first=9)[0], {"text": "new"}):
        with pytest.raises(Conflict, match="has ended"):
            meeting.feed(event)
    assert texts(meeting) == ["late", "cat", "cat"]


def test_a_correction_withdraws_an_alert_and_its_undoing_does_not_send_it_again():
    events = talk("work", "cat", "cat", "work")
    meeting = fed(events)
    update = meeting.feed({**events[1], "text": "cost", "revision": 1})
    assert [alert.status for alert in update.changed_alerts] == ["withdrawn"]
    update = meeting.feed({**events[1], "revision": 2})
    assert (update.alerts, [alert.status for alert in meeting.alerts]) == ([], ["cleared"])


def test_a_correction_that_moves_an_alert_does_not_send_it_again():
    events = talk("work", "cat", "cat", "work")
    meeting = fed([*events, {**events[0], "text": "cat", "revision": 1}])
    assert [(alert.utterance, alert.status) for alert in meeting.alerts] == [("2", "cleared")]


def test_a_deleted_utterance_leaves_no_words_in_alerts():
    meeting = fed([*talk("cat secret", "cat food", "cat"), {"type": "delete", "id": "0"}])
    assert meeting.alerts[0].keywords == ["cat", "cat", "food"]
    assert "secret" not in str(meeting.result())


def test_renaming_merges_speakers_in_the_past_and_the_future():
    said = [{"text": "work", "speaker": name} for name in ("S1", "Ana", "S1")]
    renamed = fed([*said[:2], {"type": "rename", "speaker": "S1", "to": "Ana"}, said[2]])
    assert renamed.result()["utterances"] == fed([{**one, "speaker": "Ana"} for one in said]).result()["utterances"]


def test_erasing_a_speaker_deletes_their_words_under_every_name():
    said = [{"text": text, "speaker": name} for text, name in (("one", "S1"), ("two", "Ben"), ("three", "Ana"))]
    events = [*said, {"type": "rename", "speaker": "S1", "to": "Ana"}, {"type": "erase", "speaker": "Ana"}]
    batch = toy_meeting()
    batch.feed_all(events)
    assert texts(fed(events)) == texts(batch) == ["two"]


def test_an_erasure_takes_drafts_and_old_names_and_is_safe_to_send_again():
    erase = {"type": "erase", "id": "e", "speaker": "S1"}
    before = [{"text": "one", "speaker": "S1"}, {"type": "rename", "speaker": "S1", "to": "Ana"}]
    meeting = fed([*before, {"text": "draft", "speaker": "S1", "final": False}, erase])
    assert (texts(meeting), meeting.result()["provisional"]) == ([], [])
    meeting.feed_all([{"text": "two", "speaker": "S1"}, erase])
    assert texts(meeting) == ["two"]


def test_a_corrected_time_does_not_misplace_what_follows():
    wrong = {"id": "b", "text": "b", "start": 6000}
    events = [{"text": "a", "start": 0}, wrong, {**wrong, "start": 6, "revision": 1}, {"text": "c"}]
    assert texts(fed([*events, {"text": "d", "start": 20}])) == ["a", "b", "c", "d"]


def test_masking_cannot_put_into_the_log_what_it_could_not_read_back():
    with pytest.raises(BadInput, match="title"):
        Meeting(settings=Settings(model="none", mask=True), analyzers=[], title="x" * 993 + " a@b.co")


def test_too_many_speakers_are_refused():
    with pytest.raises(BadInput, match="5,000 speakers"):
        toy_meeting().feed_all({"text": "hi", "speaker": str(number)} for number in range(5001))


def test_acknowledging_and_snoozing():
    meeting = fed([*talk("cat", "cat", "work"), {"type": "snooze", "kind": "pets", "seconds": 60}])
    assert meeting.feed({"type": "acknowledge", "alert": "1", "wrong": True}).changed_alerts[0].wrong
    meeting.feed_all(talk(*["cat"] * 7, first=3))
    assert [alert.utterance for alert in meeting.alerts] == ["1", "8"]
    with pytest.raises(NotFound):
        meeting.feed({"type": "acknowledge", "alert": "9"})


def test_new_settings_apply_to_the_whole_meeting_and_bad_ones_are_refused():
    meeting = fed([*talk("dog", "dog"), {"type": "settings", "analyzers": {"pets": {"word": "dog"}}}])
    assert len(meeting.alerts) == 1
    with pytest.raises(BadInput, match="wrod"):
        meeting.feed({"type": "settings", "analyzers": {"pets": {"wrod": "dog"}}})


def test_an_analyzer_refuses_its_own_events_even_within_a_batch():
    meeting = toy_meeting(Timer)
    with pytest.raises(Conflict, match="set already"):
        meeting.feed_all([{"type": "bell", "at": 1}, {"type": "bell", "at": 2}])
    assert meeting.readings["timer"] == {"at": None}


def test_the_kind_picks_the_analyzers():
    meeting = toy_meeting(Pets, Timer, kind="forum")
    assert (meeting.readings["timer"], meeting.result()["analyzers"]["timer"]["status"]) == (None, "off")
    with pytest.raises(Conflict, match="forum"):
        meeting.feed({"type": "bell", "at": 1})


@pytest.mark.parametrize("method", ["__init__", "configure", "hear", "reading", "conclude", "__deepcopy__", "recall"])
def test_an_analyzer_that_raises_is_shown_as_failed_and_the_others_go_on(method):
    def explode(*arguments):
        raise ZeroDivisionError("boom")

    broken = type("Broken", (Timer,), {method: explode})
    meeting = fed([*talk(*["cat"] * 70), {"type": "delete", "id": "69"}, {"type": "end"}], broken, Pets)
    assert meeting.result()["analyzers"]["timer"] == {"status": "failed", "reason": "ZeroDivisionError: boom"}
    assert len(meeting.alerts) == 1


def test_a_recent_correction_refolds_from_a_checkpoint():
    events = talk(*["work"] * 1000)
    meeting = fed(events)
    before = Pets.heard
    meeting.feed({**events[-10], "text": "cat", "revision": 1})
    assert Pets.heard - before < 128


words = st.sampled_from(["cat", "cat", "work"])


@given(st.lists(words, min_size=1, max_size=150), st.randoms(), st.data())
def test_any_disorder_gives_the_readings_and_alerts_of_the_corrected_transcript(said, chance, data):
    events = talk(*said)
    final = dict(enumerate(events))
    for revision in range(1, data.draw(st.integers(0, 6)) + 1):
        index = chance.randrange(len(said))
        if chance.random() < 0.3:
            events.append({"type": "delete", "id": str(index)})
            final.pop(index, None)
        elif index in final:
            final[index] = {**final[index], "text": data.draw(words), "revision": revision}
            events.append(final[index])
    for _ in range(5):
        events.insert(chance.randrange(len(events)), events.pop(chance.randrange(len(events))))

    meeting = toy_meeting()
    sent = [alert.id for event in events for alert in meeting.feed(event).alerts]
    expected = fed(final.values())
    assert meeting.result()["utterances"] == expected.result()["utterances"]
    assert meeting.readings == expected.readings
    standing = sorted(alert.status for alert in meeting.alerts if alert.status != "withdrawn")
    assert standing == sorted(alert.status for alert in expected.alerts)
    assert sent == [alert.id for alert in meeting.alerts]


class TestTheContractAdmitsASoundAnalyzer(AnalyzerContract):
    analyzer = Pets
    settings = NO_MODEL


class Hoarder(Pets):
    def hear(self, turn):
        self.__dict__.setdefault("all", []).append(turn.text.raw)
        return super().hear(turn)


class Impure(Pets):
    def reading(self):
        return {"heard": Pets.heard}


class Fragile(Pets):
    def hear(self, turn):
        return super().hear(turn) if turn.text.words[0] else None


@pytest.mark.parametrize(
    ("analyzer", "test"),
    [
        (Hoarder, AnalyzerContract.test_its_state_stops_growing),
        (Impure, AnalyzerContract.test_it_gives_the_same_live_and_in_one_batch),
        (Fragile, AnalyzerContract.test_it_copes_with_missing_and_awkward_input),
    ],
)
def test_the_contract_catches_an_unsound_analyzer(analyzer, test):
    with pytest.raises(AssertionError):
        test(type("Contract", (AnalyzerContract,), {"analyzer": analyzer, "settings": NO_MODEL})())
