"""Adherence and replicability as Anglin, Wong and Boguslav define them, without a matrix of all pairs of calls."""

from collections.abc import Iterator, Sequence
from typing import Any, Literal, get_args

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer
from sklearn.preprocessing import normalize

from monitor.cohort.calls import Call
from monitor.errors import BadInput
from monitor.language import Language
from monitor.language.synonyms import Synonyms
from monitor.language.text import NO_MODEL
from monitor.language.words import is_content, stem
from monitor.script.model import without_placeholders

Preprocessing = Literal["raw", "stop_words", "stems", "tfidf", "lsa"]
PREPROCESSINGS: tuple[Preprocessing, ...] = get_args(Preprocessing)
LSA_DIMENSIONS = 100

Matrix = Any  # sparse, or dense after LSA
Floats = NDArray[np.float64]


class Measures:
    """The five document-term matrices of a cohort's calls and scripts. Each preprocessing includes those before it."""

    def __init__(self, calls: Sequence[Call]) -> None:
        scripts = {id(call.script): call.script for call in calls}
        synonyms = {key: Synonyms(script.synonyms) for key, script in scripts.items()}
        variants = [(key, variant) for key, script in scripts.items() for variant in script.variants]
        rows = {variant: row for row, variant in enumerate(variants, len(calls))}
        read = Language(NO_MODEL).read

        def documents() -> Iterator[list[str]]:
            for call in calls:
                yield synonyms[id(call.script)].words(read(" ".join(call.delivered)))
            for key, variant in variants:
                wording = " ".join(without_placeholders(step.text) for step in scripts[key].steps_of(variant))
                yield synonyms[key].words(read(wording))

        matrices = _matrices(documents())
        self._vectors = {name: matrix[: len(calls)] for name, matrix in matrices.items()}
        scripted = {name: matrix[len(calls) :] for name, matrix in matrices.items()}
        self.variants = [call.variant or call.script.variants[0] for call in calls]
        for number, call in enumerate(calls):
            if not call.variant and len(names := call.script.variants) > 1:
                own = matrices["tfidf"][[rows[id(call.script), name] for name in names]]
                self.variants[number] = names[int((own @ matrices["tfidf"][[number]].T).toarray().argmax())]
        chosen = [rows[id(call.script), name] - len(calls) for call, name in zip(calls, self.variants, strict=True)]
        self.adherence = {name: _row_products(self._vectors[name], scripted[name][chosen]) for name in matrices}
        """Each call's cosine with its script, under each preprocessing."""

    def within(self, members: Sequence[int], preprocessing: Preprocessing) -> Floats:
        """Each member's mean cosine with the other members. It needs two."""
        vectors = self._vectors[preprocessing][members]
        with_all = vectors @ np.asarray(vectors.sum(axis=0)).ravel()
        return np.asarray((with_all - _row_products(vectors, vectors)) / (len(members) - 1))

    def across(self, groups: Sequence[Sequence[int]], preprocessing: Preprocessing) -> Floats:
        """The mean cosine of each group's calls with each group's. On the diagonal a call is paired with itself too."""
        vectors = self._vectors[preprocessing]
        means = np.array([np.asarray(vectors[members].mean(axis=0)).ravel() for members in groups])
        return np.asarray(means @ means.T)


def _matrices(documents: Iterator[list[str]]) -> dict[Preprocessing, Matrix]:
    """Text is counted once; dropping stop words and merging stems are then operations on columns."""
    counter = CountVectorizer(analyzer=list, dtype=np.float64)
    try:
        raw = sparse.csr_array(counter.fit_transform(documents))
    except ValueError as error:
        raise BadInput("the calls and the script hold no words") from error
    words = counter.get_feature_names_out()
    content = [column for column, word in enumerate(words) if is_content(word)]
    stems, merged = np.unique(stem([words[column] for column in content]), return_inverse=True)
    if len(stems) < 2:
        raise BadInput("the calls and the script hold too few words to compare")
    stopped = raw[:, content]
    stemmed = stopped @ sparse.csr_array((np.ones(len(content)), (np.arange(len(content)), merged)))
    tfidf = sparse.csr_array(TfidfTransformer().fit_transform(stemmed))
    # With no more documents than dimensions, LSA only rotates the space and keeps every cosine.
    reduces = min(tfidf.shape) > LSA_DIMENSIONS
    lsa = TruncatedSVD(LSA_DIMENSIONS, algorithm="arpack", random_state=0).fit_transform(tfidf) if reduces else tfidf
    return dict(zip(PREPROCESSINGS, map(normalize, (raw, stopped, stemmed, tfidf, lsa)), strict=True))


def _row_products(left: Matrix, right: Matrix) -> Floats:
    return np.asarray((left * right).sum(axis=1))
