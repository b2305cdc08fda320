import asyncio
from collections import Counter
from typing import Literal

from fastapi import APIRouter, Request, Response
from fastapi.responses import HTMLResponse

from monitor.analyzer import Json
from monitor.server.access import Manager, TheHub
from monitor.server.messages import json_response, read_body
from monitor.tables import write_csv
from monitor.workspaces import workspace_of

router = APIRouter(prefix="/api/cohort", tags=["coaching"])

Form = Literal["json", "html", "calls", "groups", "agreement", "replicability", "steps", "trend", "sample"]


@router.get("/scripts")
def list_scripts(hub: TheHub, access: Manager) -> list[Json]:
    """The scripts of the calls that have ended, the most used first."""
    remembered = hub.store.remembered("adherence")
    memories = [memory for id, memory in remembered.items() if access.workspace in (None, workspace_of(id))]
    titles = {memory["script"]: memory["title"] for memory in memories}
    uses = Counter(memory["script"] for memory in memories)
    return [{"script": script, "title": titles[script], "calls": calls} for script, calls in uses.most_common()]


@router.post("/report")
async def make_report(
    request: Request, hub: TheHub, access: Manager, script: str = "", form: Form = "json"
) -> Response:
    """The report on the ended calls of one script, or of all. A `form` that names a table gives it as CSV.

    The body may be a CSV or Excel table of meeting, coach, site, study and date.
    """
    table = await read_body(request)

    def respond() -> Response:
        from monitor.cohort import cohort_report, read_roster, report_html, stored_calls
        from monitor.cohort.report import table_rows

        cohort = stored_calls(hub.store, script, read_roster(table) if table else None, workspace=access.workspace)
        report = cohort_report(cohort, settings=hub.settings)
        if form == "json":
            return json_response(report)
        if form == "html":
            return HTMLResponse(report_html(report))
        return Response(write_csv(table_rows(report, form)), media_type="text/csv")

    return await asyncio.to_thread(respond)
