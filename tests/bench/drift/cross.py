"""Fits everything again without a series, or without a whole corpus, and tests on what was left out."""

from monitor.analyzers.drift.fitted import Fitted
from tests.bench.common import arguments
from tests.bench.drift import fit
from tests.bench.drift.corpora import CachedLanguage, Corpora, corpus_of, fold_of
from tests.bench.drift.meetings import Meetings


def main():
    parser = arguments(__doc__)
    parser.add_argument("--by", choices=["series", "corpus"], required=True)
    chosen = parser.parse_args()
    corpora, language = Corpora(chosen.data), CachedLanguage()
    meetings, results = Meetings(corpora, language), {}
    part_of = fold_of if chosen.by == "series" else corpus_of
    for part in sorted({part_of(name) for name in meetings.events}):
        others = {name: said for name, said in corpora.meetings.items() if part_of(name) != part}
        fitted = Fitted(fit.with_talk(language, others, corpora.threads, corpora.chats, combined_only=True))
        results |= meetings.run(fitted, [name for name in meetings.events if part_of(name) == part])
    meetings.show(f"held out by {chosen.by}", results)
    for corpus in ("ami", "icsi"):
        meetings.show(f"  {corpus}", {name: one for name, one in results.items() if corpus_of(name) == corpus})


if __name__ == "__main__":
    main()
