"""The `speech` table of the settings."""

from pathlib import Path
from typing import Literal

from pydantic import Field

from monitor.analyzer import Options
from monitor.events import Name


class SpeechOptions(Options):
    model: str = Field("base", description="A Whisper size, or a folder or repository that holds a Whisper model.")
    language: str = Field("en", description="A language code, or auto.")
    device: Literal["cpu", "cuda"] = "cpu"
    threads: int = Field(1, ge=1, le=256, description="Cores that work on one utterance.")
    provisional: bool = Field(True, description="Show text while someone is still speaking.")
    speakers: bool = Field(True, description="Tell apart the voices on a shared microphone.")
    enrol: dict[Name, Path] = Field(default_factory=dict, description="For each name, a recording of that voice.")
    keep_audio: Path | None = Field(None, description="A folder in which live audio is saved.")
    max_streams: int = Field(16, ge=1, description="Browser microphones at once, over all meetings.")
