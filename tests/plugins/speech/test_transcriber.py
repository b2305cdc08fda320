import jiwer
import numpy as np
import pytest
from faster_whisper import WhisperModel

from monitor.errors import BadInput, MonitorError
from monitor.events import MeetingInfo
from monitor_plugins.speech.audio import RATE, from_pcm
from monitor_plugins.speech.models import model_folder
from monitor_plugins.speech.options import SpeechOptions
from monitor_plugins.speech.recogniser import Recogniser, load_recogniser
from monitor_plugins.speech.transcriber import Talker, Transcriber
from tests.plugins.speech.support import BUDGET, MAN, WEATHER, WOMAN, save, silence, spoken, words

PIECE_BYTES = 1280
UNBROKEN = (
    "we started the year with a small team and a long list of things to do and by the summer we had hired four more "
    "people and moved into a larger office near the station where we could finally hold our meetings without "
    "having to wait for a free room and that made the work much easier for everyone"
)


def trimmed(pcm):
    return pcm[: 2 * np.flatnonzero(np.abs(from_pcm(pcm)) > 0.01)[-1]]


def heard(pcm, talker=None, agenda=None, **options):
    transcriber = Transcriber(SpeechOptions(**options), talker or Talker())
    transcriber.expect(MeetingInfo(agenda=agenda))
    return transcriber.hear(pcm) + transcriber.flush()


def test_long_speech_is_committed_in_parts_with_no_word_lost_or_doubled():
    phrases = heard(spoken(UNBROKEN), Talker("Ana", shared=False))
    errors = jiwer.process_words(UNBROKEN, " ".join(words(*(one.text for one in phrases))))
    assert len(phrases) >= 3 and all(one.end - one.start <= 8 for one in phrases)
    assert (errors.deletions, errors.insertions) == (0, 0) and errors.substitutions <= 6
    assert {one.speaker for one in phrases} == {"Ana"}


TIMES = np.arange(10 * RATE) / RATE
HISS = np.random.default_rng(0).normal(size=len(TIMES))
NOISES = {
    "silence": 0 * TIMES,
    "hiss": 0.1 * HISS,
    "rumble": 0.02 * np.convolve(HISS, np.ones(40), "same"),
    "hum": 0.3 * np.sign(np.sin(2 * np.pi * 50 * TIMES)),
    "typing": 0.3 * HISS * np.exp(-80 * (TIMES % 0.23)),
    "tune": 0.3 * np.sin(2 * np.pi * 220 * 2 ** (TIMES // 0.4 % 7 / 6) * TIMES),
}


@pytest.mark.parametrize("noise", NOISES)
def test_noise_gives_no_text(noise):
    assert heard((NOISES[noise].clip(-1, 1) * 32767).astype("<i2").tobytes(), agenda=["Budget", "Hiring"]) == []


@pytest.mark.parametrize("noise", NOISES)
def test_noise_that_gets_past_the_voice_detector_does_not_repeat_what_was_said_before(noise):
    samples = NOISES[noise][: 2 * RATE].astype(np.float32)
    assert load_recogniser(SpeechOptions()).transcribe(samples, "en", BUDGET) == ""


def test_what_is_really_said_twice_is_written_twice():
    assert [words(one.text) for one in heard(spoken(BUDGET) * 2)] == [words(BUDGET)] * 2


def test_a_draft_comes_before_the_phrase_is_over():
    transcriber = Transcriber(SpeechOptions())
    assert transcriber.hear(spoken(BUDGET)[: 4 * RATE]) == []
    assert words(transcriber.draft())[:4] == words(BUDGET)[:4]
    assert not transcriber.wants_draft


@pytest.mark.parametrize("seconds", [2.1, 2.3, 2.5, 2.7, 2.9])
def test_a_draft_holds_the_words_so_far_once(seconds):
    samples = from_pcm(spoken(BUDGET))[: int(seconds * RATE)]
    drafted = words(load_recogniser(SpeechOptions()).draft(samples, "en", ""))
    assert drafted[:4] == words(BUDGET)[:4] and len(drafted) <= len(words(BUDGET)) + 2


def heard_live(pcm, monkeypatch):
    """The phrases, the texts that were read ahead, and how many readings were left for a phrase's end."""
    transcriber, phrases, ahead, readings = Transcriber(SpeechOptions()), [], [], []
    transcribe = Recogniser.transcribe
    monkeypatch.setattr(Recogniser, "transcribe", lambda *given: readings.append(given) or transcribe(*given))
    for at in range(0, len(pcm), PIECE_BYTES):
        phrases += transcriber.hear(pcm[at : at + PIECE_BYTES])
        if transcriber.can_read_ahead:
            ahead.append(transcriber.read_ahead())
    return phrases, ahead, len(readings) - len(ahead)


def test_a_phrase_is_read_during_its_pause_and_not_again(monkeypatch):
    phrases, ahead, late = heard_live(spoken(BUDGET), monkeypatch)
    assert [words(text) for text in ahead] == [words(BUDGET)] and late == 0
    assert phrases == heard(spoken(BUDGET))


def test_a_phrase_that_goes_on_after_a_lull_is_read_whole(monkeypatch):
    pcm = trimmed(spoken("Good morning, everyone.")) + silence(0.45) + spoken("Let us begin.")
    phrases, ahead, _ = heard_live(pcm, monkeypatch)
    assert [len(words(text)) for text in ahead] == [3, 6]
    assert phrases == heard(pcm) and [one.text for one in phrases] == ahead[1:]


def test_a_reading_that_runs_on_is_done_again_with_a_wider_window(monkeypatch):
    monkeypatch.setattr("monitor_plugins.speech.recogniser.PADDING_SECONDS", 0)
    samples = from_pcm(spoken(BUDGET))[:-RATE]
    assert words(load_recogniser(SpeechOptions()).transcribe(samples, "en")) == words(BUDGET)


def test_the_encoder_sees_few_lengths_because_each_takes_memory(monkeypatch):
    recogniser, lengths, encode = load_recogniser(SpeechOptions()), set(), WhisperModel.encode
    monkeypatch.setattr(WhisperModel, "encode", lambda model, mel: lengths.add(mel.shape[-1]) or encode(model, mel))
    for seconds in (0.6, 0.9, 1.2):
        recogniser.draft(np.zeros(int(seconds * RATE), np.float32), "en", "")
    assert len(lengths) == 1


def test_the_language_can_be_found():
    (phrase,) = heard(spoken("Buenos días a todos y muchas gracias por venir a la reunión", "es"), language="Auto")
    assert {"buenos", "gracias"} <= set(words(phrase.text))


def test_enrolled_voices_are_named(tmp_path):
    enrol = {name: save(tmp_path / f"{name}.wav", spoken(UNBROKEN, v)) for name, v in (("Ben", MAN), ("Ana", WOMAN))}
    phrases = heard(spoken(BUDGET, WOMAN) + spoken(WEATHER, MAN), enrol=enrol)
    assert [one.speaker for one in phrases] == ["Ana", "Ben"]


def test_a_bad_enrolment_names_its_file(tmp_path):
    (tmp_path / "notes.wav").write_text("hello")
    save(tmp_path / "quiet.wav", silence(8))
    for name, cause in {"notes": "not a wav", "quiet": "at least 5 s of speech", "missing": "No such file"}.items():
        with pytest.raises(BadInput, match=f"{name}.wav: .*{cause}"):
            Transcriber(SpeechOptions(enrol={"Ana": tmp_path / f"{name}.wav"}))


def test_an_unknown_language_lists_the_known_ones():
    with pytest.raises(BadInput, match=r"language: .* de, el, en"):
        Transcriber(SpeechOptions(language="English"))


def test_a_ready_model_is_used_as_it_is():
    converted = model_folder("base")
    assert model_folder(str(converted)) == converted


def test_a_folder_without_a_whisper_model_is_refused(tmp_path):
    with pytest.raises(MonitorError, match=r"has no config\.json"):
        model_folder(str(tmp_path))
    for name in ("config.json", "tokenizer.json"):
        (tmp_path / name).write_text("{}")
    with pytest.raises(MonitorError, match="not a Whisper model"):
        model_folder(str(tmp_path))
