"""The attention that rival options get."""

from collections import Counter

from monitor.analyzer import Json
from monitor.analyzers.alignment.method import Method
from monitor.analyzers.alignment.metrics import share
from monitor.analyzers.alignment.recurrence import Recurrence
from monitor.analyzers.alignment.wording import Remark


class Rivals:
    def __init__(self, method: Method, recurrence: Recurrence) -> None:
        self._named = list(zip(method.options.rivals, method.rivals, strict=True))
        self._companions = {term: recurrence.companions([term]) for term in method.rivals}
        self._exclusive = {term: recurrence.filtered([term], set(method.rivals) - {term}) for term in method.rivals}
        self._attention: Counter[str] = Counter()
        for remark in recurrence.remarks if method.rivals else ():
            self.add(remark)

    def add(self, remark: Remark) -> None:
        """It attends to the rivals that it names, or else to the one to which alone it is related."""
        named = [term for term in self._companions if term in remark.terms]
        related = [term for term, companions in self._companions.items() if not companions.isdisjoint(remark.terms)]
        for term in named or (related if len(related) == 1 else ()):
            self._attention[term] += 1

    def reading(self, mentions: Counter[str]) -> list[Json]:
        return [
            {
                "name": name,
                "mentions": mentions[term],
                "attention": share(self._attention[term], self._attention.total()),
                "exclusive": self._exclusive[term],
            }
            for name, term in self._named
        ]
