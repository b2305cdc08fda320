import asyncio

from fastapi import APIRouter, Response

from monitor.analyzers.overload.graphml import GraphName, meeting_graphml
from monitor.server.access import TheHub, Watcher

router = APIRouter(prefix="/api/meetings", tags=["graphs"])


@router.get("/{meeting}/graphs/{name}.graphml", response_class=Response)
async def export_graph(meeting: str, name: GraphName, hub: TheHub, access: Watcher) -> Response:
    """The turn-taking or language graph of the whole meeting so far, as GraphML."""
    turns = await hub.inspect(meeting, lambda engine: engine.transcript.turns())
    graphml = await asyncio.to_thread(meeting_graphml, turns, name)
    headers = {"Content-Disposition": f'attachment; filename="{name}.graphml"'}
    return Response(graphml, media_type="application/graphml+xml", headers=headers)
