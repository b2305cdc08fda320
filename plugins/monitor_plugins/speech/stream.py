"""One live input of a meeting: audio in; utterances, provisional text and its status out."""

import asyncio
import logging
import re
import secrets
import wave
from collections import deque
from collections.abc import AsyncIterable, Coroutine, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

from monitor.analyzer import Json
from monitor.errors import Busy, Conflict, MonitorError
from monitor.events import MeetingInfo, Utterance
from monitor.parsing import parse_json
from monitor.plugin import ADMIN, Access, Gateway
from monitor_plugins.speech.audio import RATE, SAMPLE_BYTES, SILENT_DB, decibels, from_pcm
from monitor_plugins.speech.backlog import Backlog
from monitor_plugins.speech.options import SpeechOptions
from monitor_plugins.speech.transcriber import Phrase, Talker, Transcriber

STATUS_SECONDS = 0.25
METERED_PIECES = 8
SPARE_LAG_SECONDS = 0.3
RETRY_SECONDS = 1
OVERFLOW = "Recognition is so far behind that audio is being lost. Choose a smaller model, or use fewer microphones."

log = logging.getLogger(__name__)


class LiveStream:
    """When it falls behind it stops provisional text, and it loses audio only when its backlog is full."""

    def __init__(
        self, gateway: Gateway, options: SpeechOptions, meeting: str, talker: Talker, access: Access = ADMIN
    ) -> None:
        self.id = secrets.token_hex(4)
        self.topic = f"audio:{self.id}"
        self.backlog = Backlog()
        self.ended = asyncio.Event()
        """Set when the meeting is over for this stream: ended, deleted, or its link revoked."""
        self._gateway, self._options, self._meeting = gateway, options, meeting
        self._talker, self._access = talker, access
        self._began = datetime.now(UTC)
        self._info = MeetingInfo()
        self._state = "loading"
        self._problem: str | None = None
        self._unmetered: deque[bytes] = deque(maxlen=METERED_PIECES)
        self._patience = 0.0
        self._recording: wave.Wave_write | None = None
        self._news = asyncio.Event()
        self._is_closing = self._is_shut_out = False
        self._count = 0
        self._draft = ""
        self._dropouts = 0
        self.status = self._status()
        """As it was last announced."""

    def push(self, pcm: bytes) -> None:
        if not pcm:
            return
        was_full = self.backlog.is_full
        self.backlog.add(pcm)
        if self.backlog.is_full and not was_full:
            log.warning("Meeting %s, %s: %s", self._meeting, self.topic, OVERFLOW)
        self._unmetered.append(pcm)
        self._problem = None
        if self.backlog.seconds >= self._patience:
            self._news.set()
        if self._recording:
            self._recording.writeframes(pcm)

    def interrupt(self, problem: str) -> None:
        """No audio is coming. The problem is shown until there is some again."""
        self._problem = problem
        self._news.set()

    def note_dropout(self) -> None:
        """The device has dropped some audio, and does not say how much."""
        if not self._dropouts:
            log.warning("Meeting %s, %s: the device dropped a moment of audio.", self._meeting, self.topic)
        self._dropouts += 1

    def resume(self) -> None:
        """The next audio is of this moment, however long there has been none."""
        self.backlog.skip_to((datetime.now(UTC) - self._began).total_seconds())

    async def run(self, capture: Coroutine[Any, Any, None]) -> None:
        """Until `capture` returns, the meeting ends or this is cancelled. What was heard is then still recognised."""
        folder = self._options.keep_audio
        watcher = replace(self._access, role="view")  # sees the agenda, and is still dropped with its link
        async with self._gateway.watch(self._meeting, access=watcher) as updates:
            with _recording(folder, self._file_name()) if folder else nullcontext() as self._recording:
                jobs = (capture, self._follow(updates), self._keep_reporting(), self.ended.wait(), self._recognise())
                capturing, *_, recognising = tasks = [asyncio.create_task(job) for job in jobs]
                try:
                    done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
                    for task in done:
                        task.result()
                finally:
                    capturing.cancel()
                    try:
                        await self._drain(recognising)
                    finally:
                        for task in tasks:
                            task.cancel()
                        await asyncio.wait(tasks)

    async def _drain(self, recognising: asyncio.Task[Any]) -> None:
        self._is_closing, self._problem = True, None
        self._news.set()
        try:
            await recognising
        except MonitorError as error:
            self._problem = str(error)
            raise
        finally:
            if left := self.backlog.seconds:
                log.warning("Meeting %s, %s: %.0f s of audio were not recognised.", self._meeting, self.topic, left)
                self.backlog.lost_seconds += left
            self._state = "off"
            self._report()

    async def _follow(self, updates: AsyncIterable[str]) -> None:
        async for text in updates:
            if info := parse_json(text).get("meeting"):
                self._info = MeetingInfo(agenda=info["agenda"])
                if info["ended"]:
                    self.ended.set()
        self._is_shut_out = True  # another utterance would bring a deleted meeting back
        self.ended.set()

    async def _recognise(self) -> None:
        transcriber = await asyncio.to_thread(Transcriber, self._options, self._talker)
        self._state = "listening"
        while not self._is_shut_out:
            self._news.clear()
            breaks_off, self._patience = self._is_closing or self._problem, transcriber.patience
            if (breaks_off or self.backlog.seconds >= self._patience) and (piece := self.backlog.take()):
                await self._hear(transcriber, *piece)
            elif breaks_off:
                await self._commit(await asyncio.to_thread(transcriber.flush))
                await self._show("")
                if self._is_closing and not self.backlog.seconds:
                    return
                await self._news.wait()
            else:
                await self._news.wait()

    async def _hear(self, transcriber: Transcriber, resumes_at: float | None, pcm: bytes) -> None:
        transcriber.expect(self._info)
        if resumes_at is not None:
            await self._commit(await asyncio.to_thread(transcriber.flush, resumes_at))
        await self._commit(await asyncio.to_thread(transcriber.hear, pcm))
        if not transcriber.is_mid_phrase:
            await self._show("")
        elif self.backlog.seconds < SPARE_LAG_SECONDS:
            await self._use_spare_time(transcriber)

    async def _use_spare_time(self, transcriber: Transcriber) -> None:
        if transcriber.can_read_ahead:
            text = await asyncio.to_thread(transcriber.read_ahead)
            if text and self._options.provisional:
                await self._show(text)
        elif self._options.provisional and transcriber.wants_draft:
            await self._show(await asyncio.to_thread(transcriber.draft) or self._draft)

    async def _commit(self, phrases: list[Phrase]) -> None:
        for phrase in phrases:
            start, end = (self._began + timedelta(seconds=round(at, 2)) for at in (phrase.start, phrase.end))
            await self._submit(text=phrase.text, speaker=phrase.speaker, start=start, end=end)
            self._count += 1
            self._draft = ""

    async def _show(self, draft: str) -> None:
        if draft != self._draft:
            self._draft = draft
            await self._submit(text=draft, speaker=self._talker.only_speaker, final=False)

    async def _submit(self, **fields: Any) -> None:
        utterance = Utterance(id=f"{self.id}-{self._count}", **fields)
        while not self._is_shut_out:
            try:
                await self._gateway.submit(self._meeting, [utterance], self._access)
                return
            except Busy:
                await asyncio.sleep(RETRY_SECONDS)
            except Conflict:  # it was said after the end
                return

    async def _keep_reporting(self) -> None:
        while True:
            self._report()
            await asyncio.sleep(STATUS_SECONDS)

    def _report(self) -> None:
        self.status = self._status()
        self._unmetered.clear()
        self._gateway.announce(self._meeting, self.topic, self.status)

    def _status(self) -> Json:
        return {
            "name": self._talker.label,
            "state": self._state,
            "level": decibels(from_pcm(b"".join(self._unmetered))) if self._unmetered else SILENT_DB,
            "lag": round(self.backlog.seconds, 1),
            "lost": round(self.backlog.lost_seconds, 1),
            "dropouts": self._dropouts,
            "problem": self._problem or (OVERFLOW if self.backlog.is_full else None),
            "kept": self._options.keep_audio is not None,
        }

    def _file_name(self) -> str:
        words = re.findall(r"[^\W_]+", f"{self._meeting[:30]} {self._talker.label[:20]}")
        return "-".join([*words, f"{self._began:%Y%m%d-%H%M%S}", f"{self.id}.wav"])


@contextmanager
def _recording(folder: Path, name: str) -> Iterator[wave.Wave_write]:
    path = folder.expanduser() / name
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch(0o600)
    except OSError as error:
        raise MonitorError(f"Audio cannot be kept in {folder}: {error.strerror}.") from error
    with wave.open(str(path), "wb") as file:
        file.setparams((1, SAMPLE_BYTES, RATE, 0, "NONE", ""))
        yield file
