import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from monitor_plugins.speech.audio import RATE, from_pcm
from monitor_plugins.speech.segmenter import FRAME, Segmenter
from tests.plugins.speech.support import BUDGET, WEATHER, seconds_of, silence, spoken


def spans(stretches):
    return [(one.start, one.end, len(one.samples)) for one in stretches]


def test_each_sentence_is_a_stretch_at_its_time():
    first = silence(2) + spoken(BUDGET) + silence(3)
    one, other = Segmenter(start=100).feed(from_pcm(first + spoken(WEATHER)))
    assert abs(one.start - 102) < 0.15
    assert abs(other.start - 100 - seconds_of(first)) < 0.15
    assert 2 < one.end - one.start < 4


@settings(max_examples=10)
@given(st.lists(st.integers(0, 7 * RATE), max_size=8))
def test_cuts_do_not_depend_on_how_the_audio_arrives(cuts):
    samples = from_pcm(spoken(BUDGET) + spoken(WEATHER))
    segmenter = Segmenter()
    in_pieces = [one for piece in np.split(samples, sorted(cuts)) for one in segmenter.feed(piece)]
    assert spans(in_pieces) == spans(Segmenter().feed(samples))


def test_waiting_as_long_as_its_patience_delays_no_stretch_and_no_lull():
    samples = from_pcm(spoken(BUDGET) + spoken("Yes.") + spoken("we are all well aware of our own way and " * 5))

    def completed_at(step):
        segmenter, at, found = Segmenter(), 0, []
        while at < len(samples):
            piece = samples[at : at + step(segmenter)]
            at += len(piece)
            was_in_lull = segmenter.is_in_lull
            found += [at for _ in segmenter.feed(piece)]
            found += [-at] * (segmenter.is_in_lull and not was_in_lull)
        return found

    assert completed_at(lambda one: max(FRAME, round(one.patience * RATE))) == completed_at(lambda one: FRAME)


def test_talk_without_a_pause_is_cut_within_eight_seconds_and_no_sample_is_lost_or_doubled():
    samples = from_pcm(spoken("we are all well aware of our own way and " * 9))
    stretches = Segmenter().feed(samples)
    assert len(stretches) >= 3
    assert all(len(one.samples) <= 8 * RATE for one in stretches)
    assert max(len(one.samples) for one in stretches) > 5 * RATE
    rejoined = np.concatenate([one.samples for one in stretches])
    assert np.array_equal(rejoined, samples[: len(rejoined)])
