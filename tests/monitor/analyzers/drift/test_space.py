import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from monitor.analyzers.drift.fitted import shipped
from monitor.analyzers.drift.passages import Cutter, PassageMaker
from monitor.analyzers.drift.space import DIMENSIONS, NON_ZERO, encode, meaning
from monitor.language import Language

WORDS = st.sampled_from(["budget", "forecast", "invoice", "supplier", "launch", "salary"])


def vectors(text, read=""):
    codes = encode(text.split())
    return meaning(codes, np.ones(len(codes)), [encode(read.split())])


def cosines(one, other, read=""):
    return (vectors(one, read) * vectors(other, read)).sum(axis=1)


@given(st.text(st.characters(categories=["L"]), min_size=1))
def test_an_index_vector_is_sparse_and_balanced(word):
    index = vectors(word)[0]
    assert len(index) == DIMENSIONS
    assert (index > 0).sum() == (index < 0).sum() == NON_ZERO / 2


@given(st.lists(WORDS, min_size=1, max_size=12), st.lists(WORDS, max_size=12))
def test_it_equals_a_table_of_context_vectors(text, read):
    index = {word: np.sign(vectors(word)[0]) for word in text + read}
    table = {word: np.zeros((2, DIMENSIONS)) for word in index}
    for sentence in (text, read):
        for at, word in enumerate(sentence):
            for start in (at - 1, at):
                for place in (0, 1):
                    if 0 <= start + place < len(sentence):
                        table[word][0] += (place + 1) * index[sentence[start + place]]
            for other, neighbour in enumerate(sentence):
                table[word][1] += abs(other - at) * (abs(other - at) <= 2) * index[neighbour]

    def unit(rows):
        return rows / (np.linalg.norm(rows, axis=1, keepdims=True) + 1e-9)

    expected = unit(sum(unit(table[word]) for word in text))
    assert vectors(" ".join(text), " ".join(read)) == pytest.approx(expected, abs=1e-5)


def test_neighbours_are_near_syntagmatically_and_substitutes_paradigmatically():
    read = "morning strong coffee cup milk morning strong tea cup milk"
    assert abs(cosines("strong", "coffee")[0]) < 0.2 < cosines("strong", "coffee", read)[0]
    assert cosines("coffee", "tea", read)[1] > 0.9 > cosines("coffee", "tea", read)[0]


@given(st.lists(st.lists(WORDS, max_size=30), max_size=10))
def test_passages_hold_every_word_once_and_in_order(utterances):
    language = Language("none")
    cutter = Cutter(PassageMaker(language, shipped()))
    utterances = [*utterances, ["budget"] * 4]
    passages = [
        passage
        for at, words in enumerate(utterances)
        for passage in cutter.add(str(at), language.read(" and the other ".join(words) + " is what we should have"))
    ]
    assert " ".join(passage.text for passage in passages).split() == [word for words in utterances for word in words]
    assert all(4 <= len(passage.codes) <= 13 for passage in passages)
