"""Looking back over one meeting, and correcting it."""

import asyncio
from typing import Annotated

import orjson
from fastapi import APIRouter, Response
from fastapi.responses import StreamingResponse
from pydantic import BaseModel, StringConstraints

from monitor.analyzer import Json
from monitor.batch import corrected
from monitor.engine import Engine
from monitor.errors import Conflict, NotFound
from monitor.events import MAX_TEXT_CHARACTERS, Id, Name, Utterance
from monitor.language import Language
from monitor.language.text import NO_MODEL
from monitor.rewind import moments
from monitor.server.access import Admin, Anyone, TheHub, Watcher
from monitor.server.hub import Hub
from monitor.store.store import Stored
from monitor.transcript import Transcript
from monitor.update import Update

POSTS_AROUND = 2
MAX_FLAGGED_SHOWN = 12
PREVIEWED = ("id", "speaker", "start", "end", "url", "revision", "place")

router = APIRouter(prefix="/api/meetings/{meeting}", tags=["transcript"])


class Correction(BaseModel):
    id: Id
    revision: int = 0
    """The revision that is being corrected, so that no one overwrites a correction that they have not seen."""
    text: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=MAX_TEXT_CHARACTERS)]
    speaker: Name | None = None


@router.post("/corrections", status_code=204)
async def correct_utterance(meeting: str, correction: Correction, hub: TheHub, access: Admin) -> None:
    """Change an utterance's text, and its speaker if one is given. Its other fields stay as they were sent."""

    def revised(engine: Engine) -> Utterance:
        if (said := engine.transcript.said.get(correction.id)) is None:
            raise NotFound(f"this meeting has no utterance {correction.id}")
        if said.revision != correction.revision:
            raise Conflict("someone else has corrected this in the meantime; look at it again")
        speaker = said.event.speaker if correction.speaker in (None, said.speaker) else correction.speaker
        changes = {"text": correction.text, "speaker": speaker, "revision": correction.revision + 1}
        return said.event.model_copy(update=changes)

    await hub.submit(meeting, [await hub.inspect(meeting, revised)])


@router.get("/pulse")
async def get_pulse(meeting: str, hub: TheHub, access: Anyone) -> Json:
    """The number of the last update, and how long events have been waiting, by which a viewer tells its lag."""
    return {"seq": await asyncio.to_thread(hub.store.overview.seq, meeting), "waiting": hub.waiting_seconds(meeting)}


@router.get("/preview")
def get_preview(meeting: str, hub: TheHub, access: Anyone) -> Response:
    """The transcript and alerts as a whole update with no readings. It does not wait for a meeting to be loaded."""
    stored = _load(hub, meeting)
    transcript = Transcript(Language(NO_MODEL))
    for record in stored.records:
        transcript.apply(record)
    whole = Update(
        after=0,
        seq=stored.bookmark.seq,
        meeting=transcript.info.model_dump(mode="json", by_alias=True) | {"ended": transcript.ended_at is not None},
        utterances=[
            {"text": said.text.raw, **{name: getattr(said, name) for name in PREVIEWED}}
            for said in transcript.utterances()
        ],
        alerts=[item.alert for item in stored.alerts],
    )
    update = hub.toolkit.seen_by(access.role, whole)
    return Response(update.to_json(), media_type="application/json")


@router.get("/moments")
def get_moments(meeting: str, hub: TheHub, access: Watcher) -> Response:
    """The readings at up to 300 points of the meeting, one JSON object a line, each with those that have changed."""
    shown = {name: cls for name, cls in hub.toolkit.analyzers.items() if access.role in ("admin", *cls.audience)}
    found = moments(_load(hub, meeting).records, shown, hub.toolkit.new_language())
    lines = (orjson.dumps(moment, option=orjson.OPT_APPEND_NEWLINE) for moment in found)
    return StreamingResponse(lines, media_type="application/x-ndjson")


@router.get("/alerts/{alert}/context")
async def get_context(meeting: str, alert: str, hub: TheHub, access: Admin) -> Json:
    """What the thread is about, and the posts that an alert flags among their parents and neighbours."""
    context = await asyncio.to_thread(lambda: _context(_load(hub, meeting), alert))
    ids = [post["id"] for post in context["posts"]]

    def verdicts(engine: Engine) -> dict[str, bool | None]:
        said = engine.transcript.said
        return {id: said[id].values.get("on_topic") for id in ids if id in said}

    on_topic = await hub.inspect(meeting, verdicts)
    return context | {"posts": [post | {"on_topic": on_topic.get(post["id"])} for post in context["posts"]]}


def _context(stored: Stored, alert: str) -> Json:
    if not (found := next((item.alert for item in stored.alerts if item.alert.id == alert), None)):
        raise NotFound(f"this meeting has no alert {alert}")
    info, turns = corrected(record.event for record in stored.records)
    places = {turn.id: place for place, turn in enumerate(turns)}
    flagged = sorted(places[id] for id in found.evidence or [found.utterance or ""] if id in places)
    shown = set(flagged[:MAX_FLAGGED_SHOWN])
    shown |= {places[parent] for place in shown if (parent := turns[place].reply_to or "") in places}
    if flagged:
        shown |= {*range(flagged[0] - POSTS_AROUND, flagged[0]), *range(flagged[-1], flagged[-1] + POSTS_AROUND + 1)}
    posts = [
        {"id": turn.id, "number": place + 1, "speaker": turn.speaker, "text": turn.text.raw, "url": turn.url}
        | {"flagged": place in flagged}
        for place, turn in enumerate(turns)
        if place in shown
    ]
    return {"anchor": info.anchor, "url": info.url, "posts": posts}


def _load(hub: Hub, meeting: str) -> Stored:
    if stored := hub.store.load(meeting):
        return stored
    raise NotFound(f"there is no meeting {meeting}")
