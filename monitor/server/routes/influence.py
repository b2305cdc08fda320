import asyncio
from typing import cast

from fastapi import APIRouter, Request, Response

from monitor.analyzers.decisions import Decisions
from monitor.influence import Answer, influence_report, read_answers
from monitor.server.access import Admin, Manager, TheHub, Watcher
from monitor.server.hub import Hub
from monitor.server.messages import json_response, read_body
from monitor.tables import write_csv

router = APIRouter(prefix="/api", tags=["influence"])

ANSWER_COLUMNS = ("group", "condition", "question", "member", "prior", "posterior")


@router.get("/meetings/{meeting}/influence")
async def get_influence(meeting: str, hub: TheHub, access: Watcher) -> Response:
    """Weights, statistics and tests, from the closed polls of this meeting and of its group's earlier ones."""
    report = await asyncio.to_thread(influence_report, await _answers(hub, meeting))
    del report["decisions"]  # a link to this meeting does not show what others decided
    return json_response(report)


@router.get("/meetings/{meeting}/answers.csv")
async def get_answers(meeting: str, hub: TheHub, access: Admin) -> Response:
    """The votes of those closed polls, as `meeting-monitor influence` reads them."""
    rows = [[getattr(answer, name) for name in ANSWER_COLUMNS] for answer in await _answers(hub, meeting)]
    return Response(await asyncio.to_thread(write_csv, [ANSWER_COLUMNS, *rows]), media_type="text/csv")


@router.post("/influence")
async def analyse_table(request: Request, access: Manager) -> Response:
    """What `meeting-monitor influence --json` gives for the CSV or Excel file in the body. Nothing is stored."""
    data = await read_body(request)
    return json_response(await asyncio.to_thread(lambda: influence_report(read_answers(data))))


async def _answers(hub: Hub, meeting: str) -> list[Answer]:
    return await hub.inspect(meeting, lambda engine: cast(Decisions, engine.analyzer("decisions")).answers())
