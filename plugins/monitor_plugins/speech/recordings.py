"""Recordings as transcripts, for `analyze` and `replay`."""

from collections.abc import Iterable

from monitor.errors import BadInput
from monitor.events import Utterance
from monitor.plugin import Conversation, InputFile, Reader
from monitor_plugins.speech.media import media_format, read_pcm
from monitor_plugins.speech.options import SpeechOptions
from monitor_plugins.speech.transcriber import Transcriber


class RecordingReader(Reader[SpeechOptions]):
    name = "speech"
    options_class = SpeechOptions
    priority = 100  # before any reader loads the whole file as text

    def recognises(self, file: InputFile) -> bool:
        return media_format(file.head) is not None

    def read(self, file: InputFile) -> Iterable[Conversation]:
        transcriber = Transcriber(self.options)
        transcriber.expect(file.info)
        phrases = [phrase for pcm in read_pcm(file.path, file.progress) for phrase in transcriber.hear(pcm)]
        phrases += transcriber.flush()
        if not phrases:
            raise BadInput("no speech was heard in the recording")
        utterances = [
            Utterance(id=str(n), speaker=one.speaker, text=one.text, start=round(one.start, 2), end=round(one.end, 2))
            for n, one in enumerate(phrases, 1)
        ]
        return [Conversation(utterances)]
