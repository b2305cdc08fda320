"""Which concepts recur, and which were dropped."""

from monitor.analyzer import Json
from monitor.analyzers.alignment.recurrence import Recurrence
from monitor.analyzers.alignment.wording import Remark

MOST_LISTED = 8
USES_TO_BE_DROPPED = 3
# These count in the metrics like any other word, but tell a reader nothing about what was discussed.
UNTELLING = frozenset(
    """two three four five six seven eight nine ten eleven twelve twenty thirty forty fifty hundred thousand zero first
    second last next bit way ways time times point people good better nice fine great little big able want wanted
    wants need needs needed say says said saying see seen look looks looking make makes made making use used using
    put take takes give come comes try trying tell talk talking thought seem seems suppose work works""".split()  # noqa: SIM905
)


class Fates:
    """A concept recurs if several speakers use it and it is still in use. One unsaid since half way was dropped."""

    def __init__(self, recurrence: Recurrence) -> None:
        remarks = recurrence.remarks
        recent = {term for remark in remarks[len(remarks) // 2 :] for term in remark.terms}
        self._recurring: list[str] = []
        self._dropped: dict[str, str] = {}
        for term, users in recurrence.users.items():
            word = recurrence.spellings[term]
            if word in UNTELLING or word.isdigit():
                continue
            if term not in recent and len(users) >= USES_TO_BE_DROPPED:
                self._dropped[term] = word
            elif term in recent and len(set(users) if len(recurrence.names) > 1 else users) > 1:
                self._recurring.append(word)

    def add(self, remark: Remark) -> None:
        for term in remark.terms:
            self._dropped.pop(term, None)

    def reading(self) -> Json:
        return {"recurring": self._recurring[:MOST_LISTED], "dropped": list(self._dropped.values())[:MOST_LISTED]}
