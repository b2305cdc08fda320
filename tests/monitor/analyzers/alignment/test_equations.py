"""The fast metrics against the paper's equations, written out over the full matrix."""

from base64 import b64decode
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from monitor.analyzers.alignment import AlignmentOptions
from monitor.analyzers.alignment.method import Method
from monitor.analyzers.alignment.metrics import Totals
from monitor.analyzers.alignment.plot import Plot
from monitor.analyzers.alignment.recurrence import Recurrence
from monitor.analyzers.alignment.space import key_concepts
from monitor.analyzers.alignment.wording import Remark
from monitor.batch import corrected
from monitor.errors import BadInput
from monitor.events import Utterance
from monitor.language import Language
from monitor.testing import sample_talk

WORDS = list("abcdefghijkl")
sentences = st.lists(st.lists(st.sampled_from(WORDS), max_size=3), max_size=5)
talks = st.lists(st.tuples(st.sampled_from(["Ana", "Ben", "Cy", None]), sentences), min_size=2, max_size=12)


def analysed(talk, concepts):
    return Recurrence(
        [Remark.of("", who, [dict(zip(s, s, strict=True)) for s in said]) for who, said in talk], concepts
    )


def projections(talk, concepts):
    windows = [{w for s in said[at : at + 3] for w in s} for _, said in talk for at in range(max(1, len(said) - 2))]

    def similarity(i, j):
        def chance(has_i, has_j):
            return sum((i in window, j in window) == (has_i, has_j) for window in windows) / len(windows)

        return (i != j) * chance(1, 1) * (chance(0, 0) or 1) / ((chance(1, 0) or 1) * (chance(0, 1) or 1))

    return np.array(
        [[sum(similarity(c, w) for w in {w for s in said for w in s}) for c in concepts] for _, said in talk]
    )


def cosines(vectors):
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    unit = vectors / np.where(lengths, lengths, 1)
    return unit @ unit.T


def assert_equations(found, matrix, speakers):
    def equations(keep):
        cells = [matrix[i, j] * keep(speakers[i], speakers[j]) for i, j in combinations(range(len(matrix)), 2)]
        ts, rec = sum(cells), sum(cell > 0 for cell in cells)
        return {
            "TS": ts,
            "REC": rec,
            "OS": ts / len(cells),
            "MS": ts / rec if rec else None,
            "PREC": 100 * rec / len(cells),
        }

    expected = equations(lambda a, b: True)
    assert {name: found[name] for name in expected} == pytest.approx(expected)
    if any(speakers):
        assert found["self"] == pytest.approx(equations(lambda a, b: bool(a) and a == b))
        assert found["shared"] == pytest.approx(equations(lambda a, b: bool(a and b) and a != b))
    else:
        assert found["self"] is found["shared"] is None


@given(talks, st.integers(1, 12))
def test_the_metrics_are_equations_1_to_11(talk, count):
    recurrence, matrix = analysed(talk, WORDS[:count]), cosines(projections(talk, WORDS[:count]))
    assert recurrence.vectors @ recurrence.vectors.T == pytest.approx(matrix)
    assert_equations(recurrence.totals.metrics(len(talk), bool(recurrence.names)), matrix, [who for who, _ in talk])


@given(talks, st.sets(st.sampled_from(WORDS), max_size=2), st.sets(st.sampled_from(WORDS), max_size=2))
def test_filters_are_equations_12_to_14(talk, include, exclude):
    vectors = projections(talk, WORDS)
    wanted, unwanted = (vectors[:, [WORDS.index(w) for w in words]].any(axis=1) for words in (include, exclude))
    kept = (wanted | (not include)) & ~unwanted
    matrix = cosines(vectors) * np.outer(kept, kept)
    assert_equations(analysed(talk, WORDS).filtered(include, exclude), matrix, [who for who, _ in talk])


@given(talks)
def test_each_concept_has_the_shares_of_its_own_filter_and_a_part_of_the_whole(talk):
    recurrence = analysed(talk, WORDS)
    for concept in recurrence.concepts():
        alone = recurrence.filtered([concept["concept"]], [])
        for name in ("TS_share", "REC_share"):
            assert concept[name] == pytest.approx(alone[name], abs=2e-6)
    shares = [concept["share"] or 0 for concept in recurrence.concepts()]
    assert sum(shares) == pytest.approx(1 if recurrence.totals.all.recurrent else 0, abs=1e-4)


def test_totals_of_many_utterances_are_the_same_at_once_and_one_by_one():
    random = np.random.default_rng(0)
    vectors = random.random((2500, 70)) * (random.random((2500, 70)) < 0.03)
    vectors = vectors[vectors.any(axis=1)]
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    speakers = random.integers(-1, 3, len(vectors))
    running = Totals.of(vectors[:1], speakers[:1])
    for at in range(1, len(vectors)):
        running = running.extended(vectors[:at] @ vectors[at], speakers[:at], speakers[at])
    whole = Totals.of(vectors, speakers)
    for one, other in ((running.all, whole.all), (running.own, whole.own), (running.shared, whole.shared)):
        assert (one.recurrent, one.similarity) == (other.recurrent, pytest.approx(other.similarity))


def test_key_concepts_are_capped_or_cover_a_third():
    passages = [["b", "a"], ["a", "c"], ["a", "d"], ["c", "e"], ["f", "g"]]
    assert key_concepts(passages, 3) == ["a", "c", "b"]
    assert key_concepts(passages, "auto") == ["a", "c"]


def plot_of(said, **concepts):
    info, turns = corrected(Utterance(speaker=speaker, text=text) for speaker, text in said)
    return Plot(turns, Method(AlignmentOptions(), Language("none"), info), **concepts)


def test_the_matrix_is_the_one_that_atap_widgets_gives():
    texts = ["battery charger price", "Battery price. Rubber case. Yellow case. Rubber button. Price."]
    texts += ["yellow button", "the", "charger battery case", "rubber button logo"]
    matrix = np.array(list(plot_of([("Ana", text) for text in texts]).rows()))
    from_version_0_5_4 = [0.723144, 0.498948, 0, 0.834412, 0.497925, 0.930242, 0, 0.863271, 0.931409, 0, 0.722583]
    from_version_0_5_4 += [0.867512, 0, 0, 0.722479]
    assert matrix[np.triu_indices(6, 1)] == pytest.approx(from_version_0_5_4, abs=1e-6)


@pytest.mark.parametrize(("step", "row", "column"), [(1, 2, 1), (2, 1, 0)])
def test_a_tile_holds_the_means_of_its_blocks(step, row, column):
    plot = plot_of([(each["speaker"], each["text"]) for each in sample_talk(600)])
    tile, side = plot.tile(step, row, column), 256 * step
    block = np.array(list(plot.rows()))[row * side : (row + 1) * side, column * side : (column + 1) * side]
    means = block.reshape(len(tile["rows"]), step, len(tile["columns"]), step).mean(axis=(1, 3))
    assert np.frombuffer(b64decode(tile["similarity"]), np.uint8) / 255 == pytest.approx(means.ravel(), abs=1 / 255)
    assert plot.outline()["speakers"][tile["rows"][0]] == sample_talk(600)[row * side]["speaker"]


def test_a_cell_gives_two_utterances_and_their_shared_concepts():
    plot = plot_of([("Ana", "The battery price"), ("Ben", "Yellow logo"), ("Cy", "Batteries have a price")])
    cell = plot.cell(2, 0)
    assert [each["speaker"] for each in cell["utterances"]] == ["Cy", "Ana"]
    assert (cell["similarity"], cell["concepts"]) == (1, ["battery", "price"])
    assert (plot.cell(1, 0)["similarity"], plot.cell(1, 0)["concepts"]) == (0, [])
    with pytest.raises(BadInput, match="3 utterances"):
        plot.cell(3, 0)


def test_a_filter_blanks_the_utterances_that_it_does_not_keep():
    said = [("Ana", "battery price"), ("Ben", "yellow logo")] * 2
    assert np.array(list(plot_of(said, exclude=["logos"]).rows())).sum(axis=0) == pytest.approx([2, 0, 2, 0])
    with pytest.raises(BadInput, match="one content word"):
        plot_of(said, include=["the"])
