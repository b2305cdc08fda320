import pytest

from monitor import BadInput
from monitor.language.synonyms import read_synonyms
from monitor.language.words import split_sentences, split_words


def test_words_ignore_case_width_and_the_kind_of_apostrophe():
    assert split_words("We’ll SEE the ＢＵＤＧＥＴ, 2_b") == ["we'll", "see", "the", "budget", "2", "b"]


def test_sentences_end_at_stops_and_line_ends_and_not_at_long_gaps():
    gap = "a" + " " * 99_000 + "b"
    assert split_sentences(f"{gap} \n c 2.5 d. e?") == [gap, "c 2.5 d.", "e?"]


def test_a_huge_synonym_list_is_refused_unread():
    with pytest.raises(BadInput, match="characters"):
        read_synonyms(b"a: b\n" * 1_000_000)
