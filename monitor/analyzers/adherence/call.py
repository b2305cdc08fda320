"""One call held against one script: who delivers it, and what has gone wrong."""

from monitor.analyzer import Turn
from monitor.analyzers.adherence.alerts import Conditions, straying_signal
from monitor.analyzers.adherence.delivery import Delivery, Mark
from monitor.analyzers.adherence.index import index_of
from monitor.analyzers.adherence.phrases import Phrases
from monitor.analyzers.adherence.standing import MAX_STAGES, STAGE_WORDS
from monitor.analyzers.adherence.voice import Voice
from monitor.language import Language, Text
from monitor.policy import Signal
from monitor.script import Script
from monitor.script.model import EVERYONE

MAX_CANDIDATES = 6
MAX_SPEAKERS_OFFERED = 20
PATIENCE_UTTERANCES = 8  # how long the deliverer is waited for
CARRIED_CHARACTERS = 200


class Call:
    def __init__(self, script: Script, named: str | None, language: Language, conditions: Conditions) -> None:
        self.script = script
        self.named = named
        self.speakers: list[str] = []
        self.deliverer: str | None = None
        self.stages: list[float] = []
        self._conditions = conditions
        self._index = index_of(script, language)
        self._phrases = Phrases(script.avoid, self._index)
        self._voices: dict[str | None, Voice] = {}
        self._by_hand: dict[str, Mark] = {}
        self._unfinished = ""
        self._utterances = 0

    @property
    def delivery(self) -> Delivery | None:
        """None until the deliverer has spoken."""
        return self._voices[self.deliverer].closest if self._voices else None

    def absence(self) -> str:
        """Why there is no delivery."""
        if not self._utterances:
            return "Nothing has been said yet."
        heard = f"Speakers heard: {', '.join(self.speakers)}." if self.speakers else "The transcript names no speakers."
        return f"The script is delivered by “{self.named}”, and no speaker has that name. {heard}"

    def hear(self, turn: Turn, off_script_seconds: float) -> list[Signal]:
        self._utterances += 1
        if turn.speaker and turn.speaker not in self.speakers and len(self.speakers) < MAX_SPEAKERS_OFFERED:
            self.speakers.append(turn.speaker)
        voice = self._voice_of(turn.speaker)
        if voice is None:
            if not self._voices and self._utterances >= PATIENCE_UTTERANCES:
                self._conditions.no_deliverer(f"No speaker is called “{self.named}”, so the script is not followed.")
            return []
        text = self._index.normalise(turn.text)
        ticked = {delivery: (delivery.furthest(), set(delivery.marks)) for delivery in voice.deliveries}
        voice.hear(text, turn.id, turn.now)
        if not self.named:
            self.deliverer = max(self._voices, key=lambda speaker: self._voices[speaker].closest.resemblance)
        delivery = voice.closest
        # Whoever speaks first leads by default, and may be the client.
        if voice is not self._voices[self.deliverer] or not (
            self.named or delivery.marks or self._utterances > PATIENCE_UTTERANCES
        ):
            return []

        furthest, before = ticked[delivery]
        for step in delivery.before(furthest):
            if furthest and step.id in delivery.marks.keys() - before:
                self._conditions.out_of_order(step, furthest, delivery.marks[step.id].evidence)
        self._listen_for_phrases(turn, text)
        while len(self.stages) < min(MAX_STAGES, 1 + delivery.words // STAGE_WORDS):
            self.stages.append(round(delivery.score(turn.now, ended=False), 3))
        return [straying_signal(voice.straying, turn.seconds, off_script_seconds, voice.strayed_in)]

    def set_by_hand(self, step: str, mark: Mark | None) -> None:
        """An unticked step can be ticked again by what is said later."""
        for marks in (self._by_hand, *(each.marks for voice in self._voices.values() for each in voice.deliveries)):
            if mark:
                marks.setdefault(step, mark)
            else:
                marks.pop(step, None)
        if not mark:
            for voice in self._voices.values():
                voice.forget_recent_talk()

    def _voice_of(self, speaker: str | None) -> Voice | None:
        """The deliverer's voice or, if none is named, any candidate's."""
        if self.named:
            everyone = self.named.casefold() == EVERYONE
            if not everyone and self.named.casefold() != (speaker or "").casefold():
                return None
            speaker = self.deliverer = self.deliverer or (EVERYONE if everyone else speaker)
        if speaker not in self._voices:
            if len(self._voices) == MAX_CANDIDATES:
                others = (name for name in self._voices if name != self.deliverer)
                del self._voices[min(others, key=lambda name: self._voices[name].closest.resemblance)]
            self._voices[speaker] = Voice(self._index, self.script.ordered)
            for delivery in self._voices[speaker].deliveries:
                delivery.marks.update(self._by_hand)
            self._conditions.lapse("no_deliverer")
        return self._voices[speaker]

    def _listen_for_phrases(self, turn: Turn, text: Text) -> None:
        for sentence in text.sentences:
            for phrase in self._phrases.find(self._unfinished, sentence.raw):
                self._conditions.forbidden(phrase, turn.id)
            self._unfinished = "" if sentence.raw.endswith((".", "?", "!")) else sentence.raw[-CARRIED_CHARACTERS:]
