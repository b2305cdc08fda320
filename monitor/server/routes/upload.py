"""Files that people hand in through the browser."""

import asyncio
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

from fastapi import APIRouter, Query, Request

from monitor.analyzer import Json
from monitor.backoff import patiently
from monitor.documents import document_text
from monitor.engine import Engine
from monitor.errors import Busy, Conflict, MonitorError, TooLarge
from monitor.events import End, Event, MeetingInfo
from monitor.language import Language
from monitor.language.text import NO_MODEL
from monitor.plugin import Access
from monitor.reading import read_file
from monitor.screening import screen
from monitor.server.access import Admin, Manager, TheHub
from monitor.server.admission import Load
from monitor.server.hub import Hub, check_meeting_id
from monitor.server.messages import read_body
from monitor.transcript import Transcript

MAX_UPLOAD_BYTES = 2**30
MAX_CONVERSATIONS = 500
MAX_UPLOADS_AT_ONCE = 4
BATCH_EVENTS = 200
MAX_ATTEMPTS = 10

router = APIRouter(prefix="/api", tags=["files"])
_uploads = Load(MAX_UPLOADS_AT_ONCE)

FileName = Annotated[str, Query(max_length=500, pattern=r"^[^\x00]*$")]


@router.post("/text")
async def extract_text(request: Request, access: Manager) -> Json:
    """The text of the plain, Word or PDF file in the body, such as an agenda or a script."""
    return {"text": await asyncio.to_thread(document_text, await read_body(request))}


@router.post("/meetings/{meeting}/upload")
async def upload(meeting: str, request: Request, hub: TheHub, access: Admin, name: FileName = "") -> Json:
    """Fill an empty meeting from the transcript or recording in the body, and end it. Answers when that is done.

    Further conversations in the file become meetings of their own. `name` is the title if there is no other.
    """
    info = await hub.inspect(meeting, _info_of_empty)
    with _announcing_failure(hub, meeting):
        with _uploads.carrying(1), TemporaryDirectory(prefix="meeting-monitor-") as folder:
            path = Path(folder, "upload")
            await _receive(request, path)
            conversations = await _read(hub, meeting, path, info)
        ids = [meeting, *(f"{meeting}.{number}" for number in range(2, len(conversations) + 1))]
        check_meeting_id(ids[-1])
        if await asyncio.to_thread(any, map(hub.store.overview.seq, ids[1:])):
            raise Conflict(f"the file holds several conversations, and the ids from {ids[1]} on are taken")
        await hub.inspect(meeting, _info_of_empty)  # reading a recording takes minutes
    for id, events in zip(ids, conversations, strict=True):
        with _announcing_failure(hub, id):
            # An event's id is taken only once, so of two uploads to one meeting only one goes on.
            claim = await hub.submit(id, [MeetingInfo(id="upload", title=info.title or name or None)], access)
            if claim.seq == claim.after:
                raise Conflict("a file has been uploaded to this meeting already; create a new one")
            await _submit(hub, id, events, access)
    return {"meetings": ids}


@contextmanager
def _announcing_failure(hub: Hub, meeting: str) -> Iterator[None]:
    """Only the sender learns why: the reason may quote the file, and a status reaches every kind of link."""
    try:
        yield
    except BaseException:  # a request that is cancelled has failed too
        _announce(hub, meeting, "failed", 0)
        raise


def _info_of_empty(engine: Engine) -> MeetingInfo:
    """What the user has said about the meeting, which counts for more than what the file says."""
    if engine.transcript.said or engine.transcript.ended_at is not None:
        raise Conflict("this meeting has a transcript or has ended; create a new one for the file")
    return MeetingInfo(**engine.transcript.info.model_dump(exclude_defaults=True))


async def _receive(request: Request, path: Path) -> None:
    too_large = TooLarge(f"a file can have at most {MAX_UPLOAD_BYTES // 2**20:,} MB; upload a video's sound alone")
    if int(request.headers.get("content-length", 0)) > MAX_UPLOAD_BYTES:
        raise too_large
    with await asyncio.to_thread(path.open, "wb") as file:
        async for chunk in request.stream():
            if file.tell() + len(chunk) > MAX_UPLOAD_BYTES:
                raise too_large
            await asyncio.to_thread(file.write, chunk)


async def _read(hub: Hub, meeting: str, path: Path, info: MeetingInfo) -> list[list[Event]]:
    loop, given_up = asyncio.get_running_loop(), threading.Event()

    def progress(share: float) -> None:
        if given_up.is_set():
            raise Busy("the server is stopping")
        loop.call_soon_threadsafe(_announce, hub, meeting, "reading", share)

    def read() -> list[list[Event]]:
        conversations = [recorded.events for recorded in read_file(path, hub.settings, info, progress)]
        if len(conversations) > MAX_CONVERSATIONS:
            raise TooLarge(f"a file can hold at most {MAX_CONVERSATIONS} conversations")
        # This refuses a bad file before any of it is taken, and gives the ids that make a retry safe.
        return [screen(Transcript(Language(NO_MODEL)), [*events, End()]) for events in conversations]

    try:
        return await asyncio.to_thread(read)
    except MonitorError as error:
        raise type(error)(str(error).removeprefix(f"{path}: ")) from error
    finally:
        given_up.set()


async def _submit(hub: Hub, meeting: str, events: Sequence[Event], access: Access) -> None:
    for first in range(0, len(events), BATCH_EVENTS):
        if first:
            await hub.inspect(meeting, lambda engine: engine.seq)  # raises if it has been deleted meanwhile
        _announce(hub, meeting, "analysing", first / len(events))
        submit = partial(hub.submit, meeting, events[first : first + BATCH_EVENTS], access, live=False)
        await patiently(submit, f"Meeting {meeting}", MAX_ATTEMPTS)


def _announce(hub: Hub, meeting: str, stage: str, share: float) -> None:
    hub.announce(meeting, "upload", {"stage": stage, "share": round(share, 2)})
