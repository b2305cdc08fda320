"""The method under one meeting's settings: which terms count, and which are its key concepts."""

from collections.abc import Sequence

from monitor.agenda import parse_item
from monitor.analyzers.alignment.options import AlignmentOptions
from monitor.analyzers.alignment.recurrence import Recurrence
from monitor.analyzers.alignment.space import key_concepts
from monitor.analyzers.alignment.wording import Remark, Wording
from monitor.events import MeetingInfo
from monitor.language import Language
from monitor.shared import Shared


class Method(Shared):
    def __init__(self, options: AlignmentOptions, language: Language, info: MeetingInfo) -> None:
        self.options = options
        self.wording = Wording(options, language)
        self.rivals = self.wording.named(options.rivals)
        self.fixed_concepts: list[str] | None = None
        """None if the concepts come from the conversation."""
        if options.document is not None or options.source == "agenda":
            document = _prepared_text(info) if options.document is None else options.document
            self.fixed_concepts = key_concepts(self.wording.sentences(document), options.concepts)

    def analyse(self, remarks: Sequence[Remark]) -> Recurrence:
        if self.fixed_concepts is not None:
            return Recurrence(remarks, self.fixed_concepts)
        return Recurrence(remarks, key_concepts((remark.terms for remark in remarks), self.options.concepts))


def _prepared_text(info: MeetingInfo) -> str:
    items = [parse_item(item).text for item in info.agenda or ()]
    steps = [step.text for step in info.script.steps] if info.script else []
    return "\n".join([*items, info.anchor or "", *steps])
