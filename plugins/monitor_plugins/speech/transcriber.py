"""One input's audio to phrases with speakers. Synchronous, and the same for a recording as for a live stream."""

from dataclasses import dataclass
from pathlib import Path

from monitor.agenda import parse_item
from monitor.errors import BadInput, naming
from monitor.events import MeetingInfo
from monitor_plugins.speech.audio import Samples, from_pcm
from monitor_plugins.speech.media import read_pcm
from monitor_plugins.speech.options import SpeechOptions
from monitor_plugins.speech.recogniser import load_recogniser
from monitor_plugins.speech.segmenter import Segmenter, Stretch
from monitor_plugins.speech.voices import MEMORY_SECONDS, MIN_SECONDS, Voices

AUTOMATIC = "auto"
SURE_OF_LANGUAGE, LANGUAGE_SECONDS = 0.8, 2
CONTEXT_CHARACTERS = 100
HINT_CHARACTERS = 150
DRAFT_SECONDS = 2
ENROLMENT_SECONDS = 5
MAX_NAME_CHARACTERS = 150  # leaves room for a voice's number


@dataclass(frozen=True, slots=True)
class Talker:
    """Who speaks into an input: the one person `name`, or, if it is `shared`, several who are numbered after it."""

    name: str | None = None
    shared: bool = True

    @property
    def label(self) -> str:
        return self.name or "Microphone"

    @property
    def only_speaker(self) -> str | None:
        return None if self.shared else self.name


@dataclass(frozen=True, slots=True)
class Phrase:
    text: str
    speaker: str | None
    start: float
    end: float


ROOM = Talker()


class Transcriber:
    def __init__(self, options: SpeechOptions, talker: Talker = ROOM) -> None:
        self._recogniser = load_recogniser(options)
        self._language = None if options.language.lower() == AUTOMATIC else options.language.lower()
        if self._language:
            self._recogniser.check_language(self._language)
        self._talker = talker
        self._voices = Voices(talker.name or "Speaker") if talker.shared and options.speakers else None
        if self._voices:
            for name, path in options.enrol.items():
                self._voices.enrol(name, _enrolment(path))
        self._segmenter = Segmenter()
        self._hint = self._context = ""
        self._drafted_until = 0.0
        self._last_reading: tuple[object, str] = (None, "")
        self._lull_after: float | None = None

    def expect(self, info: MeetingInfo) -> None:
        """Make the agenda's words likelier."""
        titles = ", ".join(parse_item(item).title for item in info.agenda or ())
        self._hint = f"{titles[:HINT_CHARACTERS]}." if titles else ""

    def hear(self, pcm: bytes) -> list[Phrase]:
        """The phrases that this audio completes."""
        return self._phrases(self._segmenter.feed(from_pcm(pcm)))

    def flush(self, resumes_at: float | None = None) -> list[Phrase]:
        """The audio breaks off here: the phrase that was under way. `resumes_at` is the time of what follows."""
        rest = self._segmenter.so_far()
        self._segmenter = Segmenter(self._segmenter.position if resumes_at is None else resumes_at)
        return self._phrases([rest] if rest else [])

    @property
    def patience(self) -> float:
        """Seconds of audio that can wait without delaying a phrase."""
        return self._segmenter.patience

    @property
    def is_mid_phrase(self) -> bool:
        return self._segmenter.began is not None

    @property
    def can_read_ahead(self) -> bool:
        """Once in each lull."""
        is_new = self._lull_after != self._segmenter.spoken_until
        return self._segmenter.is_in_lull and is_new and self._language is not None

    def read_ahead(self) -> str:
        """The phrase under way, read as if it were over. If it is, its text is ready when the pause has shown so."""
        self._lull_after = self._drafted_until = self._segmenter.spoken_until
        stretch = self._segmenter.so_far()
        return "" if stretch is None or self._recogniser.is_busy() else self._read(stretch)

    @property
    def wants_draft(self) -> bool:
        """Not in a pause or near the limit, when the final text is about to be due and would have to wait."""
        began = self._segmenter.began
        if began is None or self._language is None or self._segmenter.may_end_soon:
            return False
        return self._segmenter.position - max(began, self._drafted_until) >= DRAFT_SECONDS

    def draft(self) -> str:
        """A quick reading of the phrase under way. Empty if it has none to offer."""
        self._drafted_until = self._segmenter.position
        stretch = self._segmenter.so_far()
        if stretch is None or self._language is None or self._recogniser.is_busy():
            return ""
        return self._recogniser.draft(stretch.samples, self._language, self._context)

    def _phrases(self, stretches: list[Stretch]) -> list[Phrase]:
        phrases = []
        for stretch in stretches:
            if text := self._read(stretch):
                self._context = _last_words(f"{self._context} {text}")
                speaker = self._voices.identify(stretch.samples) if self._voices else self._talker.only_speaker
                phrases.append(Phrase(text, speaker, stretch.start, stretch.end))
        return phrases

    def _read(self, stretch: Stretch) -> str:
        context = f"{self._hint} {self._context}".strip()
        what = (stretch.start, len(stretch.samples), context)
        if self._last_reading[0] != what:
            self._last_reading = what, self._recogniser.transcribe(stretch.samples, self._language_of(stretch), context)
        return self._last_reading[1]

    def _language_of(self, stretch: Stretch) -> str:
        if self._language:
            return self._language
        language, probability = self._recogniser.detect_language(stretch.samples)
        if probability >= SURE_OF_LANGUAGE and stretch.end - stretch.start >= LANGUAGE_SECONDS:
            self._language = language
        return language


def _last_words(text: str) -> str:
    return (text if len(text) <= CONTEXT_CHARACTERS else text[-CONTEXT_CHARACTERS:].split(" ", 1)[-1]).strip()


def _enrolment(path: Path) -> list[Samples]:
    segmenter, stretches = Segmenter(), list[Stretch]()
    with naming(path):
        for pcm in read_pcm(path.expanduser()):
            stretches += segmenter.feed(from_pcm(pcm))
            if _spoken(stretches) >= MEMORY_SECONDS:
                break
    stretches = [one for one in (*stretches, segmenter.so_far()) if one and one.end - one.start >= MIN_SECONDS]
    if _spoken(stretches) < ENROLMENT_SECONDS:
        raise BadInput(f"{path}: to enrol a voice, a recording needs at least {ENROLMENT_SECONDS} s of speech")
    return [stretch.samples for stretch in stretches]


def _spoken(stretches: list[Stretch]) -> float:
    return sum(stretch.end - stretch.start for stretch in stretches)
