"""Views across meetings. They read stored summaries and alerts, and so wait for no meeting."""

import time
from typing import Annotated, Literal

from fastapi import APIRouter, Depends, Query, Response

from monitor.analyzer import Json
from monitor.events import Kind
from monitor.report.figures import FIGURES
from monitor.server.access import Manager, TheHub
from monitor.server.messages import json_response
from monitor.server.ranking import ranked
from monitor.store.overview import Scope
from monitor.tables import write_csv

MAX_RANKED = 5000
MAX_ROWS = 1000
MAX_TREND_MEETINGS = 200

router = APIRouter(prefix="/api", tags=["overview"])

Words = Annotated[str | None, Query(max_length=1000, pattern=r"^[^\x00]*$")]


async def scope_of(access: Manager, kind: Kind | None = None, series: Words = None, search: Words = None) -> Scope:
    return Scope(access.workspace, kind, series, search and search.strip())


TheScope = Annotated[Scope, Depends(scope_of)]


@router.get("/board")
def get_board(hub: TheHub, scope: TheScope, finished: Annotated[int, Query(ge=0, le=MAX_ROWS)] = 20) -> Response:
    """The live meetings, worst first and each with the reason for its rank, and the latest `finished` ones."""
    live = ranked(hub.store.overview.meetings(scope, MAX_RANKED, ended=False), time.time())
    ended = hub.store.overview.meetings(scope, finished, ended=True)
    return json_response({"live": live[:MAX_ROWS], "live_count": len(live), "finished": ended})


@router.get("/queue")
def get_queue(hub: TheHub, scope: TheScope) -> Response:
    """The alerts that no one has acknowledged or marked wrong: the oldest first, and quiet ones last."""
    return json_response(hub.store.overview.unreviewed_alerts(scope, MAX_ROWS))


@router.get("/alert-kinds")
def get_alert_kinds(hub: TheHub, scope: TheScope) -> list[Json]:
    """For each kind of alert, the share that people have marked wrong."""
    return [row | {"share_wrong": row["wrong"] / row["raised"]} for row in hub.store.overview.alert_kinds(scope)]


@router.get("/series")
def list_series(hub: TheHub, scope: TheScope) -> list[Json]:
    """What recurs: each group, and each title that several meetings without a group share."""
    return hub.store.overview.series(scope, MAX_ROWS)


@router.get("/trend")
def get_trend(hub: TheHub, scope: TheScope, form: Literal["json", "csv"] = "json") -> Response:
    """The figures of the latest meetings, oldest first. Those still going on are left out, unless they are threads."""
    rows = [
        {
            "id": row["id"],
            "title": row["title"],
            "date": time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(row["date"] or row["created"])),
            "utterances": row["utterances"],
            "alerts": row["alerts"],
            **row["figures"],
            "coach": row.get("coach"),  # older summaries lack it
        }
        for row in sorted(hub.store.overview.meetings(scope, MAX_TREND_MEETINGS), key=_when)
        if row["ended"] or row["kind"] == "forum"
    ]
    if form == "csv":
        return Response(write_csv(rows), media_type="text/csv")
    figures = [{"name": name, "label": figure.label, "meaning": figure.meaning} for name, figure in FIGURES.items()]
    return json_response({"figures": figures, "meetings": rows})


def _when(summary: Json) -> float:
    return float(summary["date"] or summary["created"])
