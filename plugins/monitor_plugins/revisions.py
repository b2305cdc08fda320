"""Revision numbers for sources that send an utterance again without saying whether it changed."""

from monitor.events import Utterance


class Revisions:
    """Remembers the speaker and words of each id. Times are ignored, because re-sent segments shift a little."""

    def __init__(self, first: int = 0) -> None:
        """After a restart, a `first` above all earlier revisions (the Unix time in ms, say) avoids conflicts."""
        self._first = first
        self._seen: dict[str | None, tuple[int, int]] = {}

    def __contains__(self, utterance_id: str | None) -> bool:
        return utterance_id in self._seen

    def news(self, utterance: Utterance) -> Utterance | None:
        """The utterance with its revision if it is new or changed. None if it is only a repeat."""
        content = hash((utterance.speaker, utterance.text))
        known, revision = self._seen.get(utterance.id, (None, self._first - 1))
        if content == known:
            return None
        self._seen[utterance.id] = content, revision + 1
        return utterance.model_copy(update={"revision": revision + 1})
