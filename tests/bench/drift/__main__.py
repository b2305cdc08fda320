"""Every figure under Drift in docs/figures.md that needs no refit of the meeting model."""

from tests.bench.common import arguments
from tests.bench.drift.corpora import CachedLanguage, Corpora
from tests.bench.drift.meetings import Meetings
from tests.bench.drift.threads import Threads

PARTS = {
    Meetings: ["defaults", "written", "sensitivities", "garbled", "anchors", "random_indexing", "the_paper", "cost"],
    Threads: ["posts", "alerts"],
}

parser = arguments(__doc__)
parser.add_argument("--only", nargs="+", choices=[part for parts in PARTS.values() for part in parts])
chosen = parser.parse_args()
corpora, language = Corpora(chosen.data), CachedLanguage()
for kind, parts in PARTS.items():
    if wanted := [part for part in parts if part in (chosen.only or parts)]:
        figures = kind(corpora, language)
        for part in wanted:
            getattr(figures, part)()
language.save()
