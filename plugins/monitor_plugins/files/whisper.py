"""The JSON of Whisper, WhisperX and whisper.cpp."""

from pydantic import AliasChoices, Field

from monitor.analyzer import Options
from monitor.errors import BadInput
from monitor.plugin import Conversation, InputFile, Reader
from monitor_plugins.files.json_values import first_object, json_values
from monitor_plugins.files.records import Record
from monitor_plugins.files.turns import Turn, at, conversation, merge_cues

SEGMENT_LISTS = ("segments", "transcription", "chunks")


class _Segment(Record):
    text: str | None
    speaker: str | None = Field(None, validation_alias=AliasChoices("speaker", "speaker_name"))
    start: float | None = None
    end: float | None = None
    offsets: dict[str, float] | None = None
    """whisper.cpp's times, in milliseconds."""
    timestamp: tuple[float | None, float | None] | None = None
    """The times in the Transformers pipeline's output."""

    def turn(self, place: str) -> Turn:
        start, end = self.timestamp or (self.start, self.end)
        if self.offsets:
            start, end = (self.offsets.get(key, 0) / 1000 for key in ("from", "to"))
        return Turn(place, self.text or "", self.speaker, start, end if (end or 0) >= (start or 0) else None)


class WhisperReader(Reader[Options]):
    name = "whisper"
    priority = 75  # first among the JSON readers, because its files are the slowest to look into

    def recognises(self, file: InputFile) -> bool:
        document = first_object(file.text)
        return document.keys().isdisjoint(("type", "start")) and any(
            isinstance(document.get(key), list) for key in SEGMENT_LISTS
        )

    def read(self, file: InputFile) -> list[Conversation]:
        (_, document), *others = json_values(file.text)
        if others:
            raise BadInput(f"{others[0][0]}: a second transcript begins here; give each a file of its own")
        key = next(key for key in SEGMENT_LISTS if isinstance(document.get(key), list))
        turns = []
        for index, segment in enumerate(document[key]):
            with at(place := f"{key}[{index}]"):
                turns.append(_Segment.model_validate(segment).turn(place))
        return [conversation(merge_cues(turns))]
