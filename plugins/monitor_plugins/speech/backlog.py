"""Audio that waits to be recognised."""

from collections import deque

from monitor_plugins.speech.audio import BYTES_A_SECOND

MAX_SECONDS = 600
ROOM_SECONDS = 30
"""Once full, it takes nothing until this much is free, because scraps of audio cannot be recognised."""


class Backlog:
    """When it is full, new audio is left out and counted in `lost_seconds`. What follows keeps its true time."""

    def __init__(self, max_seconds: float = MAX_SECONDS) -> None:
        self.lost_seconds = 0.0
        self.is_full = False
        self._max_seconds = max_seconds
        self._runs: deque[tuple[float | None, bytearray]] = deque()
        self._position = 0.0
        self._broken = False

    @property
    def seconds(self) -> float:
        return sum(len(run) for _, run in self._runs) / BYTES_A_SECOND

    def add(self, pcm: bytes) -> None:
        length = len(pcm) / BYTES_A_SECOND
        self.is_full = self.seconds + length > self._max_seconds - ROOM_SECONDS * self.is_full
        if self.is_full:
            self.lost_seconds += length
        elif self._broken or not self._runs:
            self._runs.append((self._position if self._broken else None, bytearray(pcm)))
        else:
            self._runs[-1][1].extend(pcm)
        self._broken = self.is_full
        self._position += length

    def skip_to(self, position: float) -> None:
        """No audio came until this second of the stream."""
        self._position, self._broken = max(position, self._position), True

    def take(self) -> tuple[float | None, bytes] | None:
        """The oldest second at most, and its time in the stream if it comes after a gap."""
        if not self._runs:
            return None
        resumes_at, run = self._runs.popleft()
        pcm = bytes(run[:BYTES_A_SECOND])
        del run[:BYTES_A_SECOND]
        if run:
            self._runs.appendleft((None, run))
        return resumes_at, pcm
