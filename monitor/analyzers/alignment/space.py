"""The concept space of Discursis (Angus, Smith and Wiles 2012): key concepts, and each term's similarity to them."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from itertools import accumulate, chain
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from monitor.analyzers.alignment.wording import Remark
from monitor.shared import Shared

Floats = NDArray[np.float64]

AUTOMATIC_COVERAGE = 1 / 3
AUTOMATIC_MOST = 100


def key_concepts(passages: Iterable[Iterable[str]], limit: int | Literal["auto"]) -> list[str]:
    """The terms in the most passages, the first said winning a tie. "auto" takes enough for a third of all uses."""
    counts = Counter(chain.from_iterable(passages))
    ranked = counts.most_common(AUTOMATIC_MOST if limit == "auto" else limit)
    if limit == "auto":
        enough = AUTOMATIC_COVERAGE * counts.total()
        covered_before = accumulate((count for _, count in ranked), initial=0)
        return [term for (term, _), covered in zip(ranked, covered_before, strict=False) if covered < enough]
    return [term for term, _ in ranked]


class ConceptSpace(Shared):
    def __init__(self, remarks: Sequence[Remark], concepts: list[str]) -> None:
        self.concepts = concepts
        terms = dict.fromkeys(chain(concepts, *(remark.terms for remark in remarks)))
        self._rows = {term: row for row, term in enumerate(terms)}
        contexts = self._incidence([context for remark in remarks for context in remark.contexts])
        self._similarity = _term_similarity(contexts, len(concepts))

    def project(self, remarks: Sequence[Remark]) -> Floats:
        """A unit vector for each of the remarks that the space was built on. Zero if it is like no key concept."""
        return _unit((self._incidence([remark.terms for remark in remarks]) @ self._similarity).toarray())

    def project_new(self, remark: Remark) -> Floats:
        """The same for a later remark, from those of its terms that the space knows."""
        vector, matrix = np.zeros(len(self.concepts)), self._similarity
        for term in remark.terms:
            if (row := self._rows.get(term)) is not None:
                cells = slice(matrix.indptr[row], matrix.indptr[row + 1])  # scipy's own indexing is far slower
                vector[matrix.indices[cells]] += matrix.data[cells]
        return _unit(vector)

    def _incidence(self, passages: Sequence[Collection[str]]) -> Any:
        from scipy.sparse import csr_array

        columns = np.fromiter(map(self._rows.__getitem__, chain.from_iterable(passages)), np.int32)
        starts = np.fromiter(accumulate(map(len, passages), initial=0), np.int32)
        return csr_array((np.ones(len(columns)), columns, starts), shape=(len(passages), len(self._rows)))


def _term_similarity(contexts: Any, concepts: int) -> Any:
    """Sparse, terms by key concepts: the odds ratio of sharing a context. The concepts are the first terms."""
    total, terms = contexts.shape
    counts = np.bincount(contexts.indices, minlength=terms)
    matrix = (contexts.T @ contexts[:, :concepts]).tocsr()
    term, concept, both = np.repeat(np.arange(terms), np.diff(matrix.indptr)), matrix.indices, matrix.data
    only_term, only_concept = counts[term] - both, counts[concept] - both
    cells = np.array([total - both - only_term - only_concept, only_term, only_concept])
    cells[cells == 0] = total  # a probability of 0 counts as 1
    matrix.data = (term != concept) * both * cells[0] / (cells[1] * cells[2])
    return matrix


def _unit(vectors: Floats) -> Floats:
    lengths = np.sqrt(np.einsum("...k,...k", vectors, vectors))
    vectors /= np.maximum(lengths, np.finfo(float).tiny)[..., None]
    return vectors
