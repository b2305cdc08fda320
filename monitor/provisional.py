"""Text that is still being spoken. It is shown, and neither stored nor analysed."""

from monitor.analyzer import Json
from monitor.events import Delete, End, Erase, Event, Utterance

MAX_DRAFTS = 32


class Drafts:
    """One draft for each id or, without an id, for each speaker. The final utterance or empty text removes it."""

    def __init__(self) -> None:
        self._drafts: dict[tuple[str, str | None], Utterance] = {}

    def take(self, event: Event) -> None:
        if isinstance(event, End):
            self._drafts.clear()
        elif isinstance(event, Erase):
            self._drafts = {key: draft for key, draft in self._drafts.items() if draft.speaker != event.speaker}
        elif isinstance(event, Utterance | Delete):
            self._drafts.pop(("id", event.id), None)
        if isinstance(event, Utterance):
            self._drafts.pop(("speaker", event.speaker), None)
            if not event.final and event.text.strip():
                self._drafts[("id", event.id) if event.id else ("speaker", event.speaker)] = event
            if len(self._drafts) > MAX_DRAFTS:
                del self._drafts[next(iter(self._drafts))]

    def rows(self) -> list[Json]:
        return [{"id": draft.id, "speaker": draft.speaker, "text": draft.text} for draft in self._drafts.values()]
