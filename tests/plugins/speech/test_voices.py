import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from monitor_plugins.speech.audio import RATE, from_pcm
from monitor_plugins.speech.voiceprint import voiceprint
from monitor_plugins.speech.voices import Voices
from tests.plugins.speech.support import BUDGET, MAN, WEATHER, WOMAN, spoken

SENTENCES = [
    BUDGET,
    WEATHER,
    "Our customers keep asking for a faster checkout.",
    "I would like to see those numbers again on Friday.",
    "The new office opens in the middle of March.",
]


def name_in_turn(*voices):
    found = Voices("Call")
    return [found.identify(from_pcm(spoken(text, voice))) for text in SENTENCES for voice in voices], found


def test_two_voices_are_numbered_once_both_are_established():
    names, found = name_in_turn(MAN, WOMAN)
    assert names[:2] == [None, None]
    assert names[-4:] == ["Call 1", "Call 2"] * 2
    assert found.identify(from_pcm(spoken(BUDGET))[: RATE // 2]) is None


def test_voices_that_sound_alike_stay_unknown():
    names, _ = name_in_turn(MAN, "en-gb")
    assert set(names) == {None}


@settings(max_examples=8)
@given(st.floats(0.05, 1))
def test_loudness_does_not_change_a_voiceprint(gain):
    samples = from_pcm(spoken(BUDGET))
    assert np.allclose(voiceprint(samples * gain), voiceprint(samples), atol=0.05)


def test_the_pitch_is_that_of_the_sound():
    buzz = (np.arange(RATE) * 130 / RATE % 1).astype(np.float32)
    assert abs(np.exp(voiceprint(buzz)[0]) - 130) < 2
