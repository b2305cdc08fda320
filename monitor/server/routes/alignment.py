import asyncio
from functools import lru_cache
from typing import Annotated, cast

from fastapi import APIRouter, Depends, Query, Response

from monitor.analyzer import Json, Turn
from monitor.analyzers.alignment import Alignment
from monitor.analyzers.alignment.method import Method
from monitor.analyzers.alignment.plot import Plot
from monitor.analyzers.alignment.tables import Table, table_rows
from monitor.engine import Engine
from monitor.errors import NotFound
from monitor.events import MAX_UTTERANCES
from monitor.server.access import TheHub, Watcher
from monitor.tables import write_csv

router = APIRouter(prefix="/api/meetings/{meeting}", tags=["alignment"])

Index = Annotated[int, Query(ge=0)]
Concepts = Annotated[tuple[str, ...], Query(max_length=20)]
# Turns and methods are made anew by any correction, and are compared by identity, so no plot here is ever stale.
_plot = lru_cache(maxsize=2)(Plot)


async def plot_of(
    meeting: str,
    hub: TheHub,
    access: Watcher,
    utterances: Annotated[int | None, Query(ge=1, description="Only so many, to hold a live meeting still.")] = None,
    include: Concepts = (),
    exclude: Concepts = (),
) -> Plot:
    def look(engine: Engine) -> tuple[tuple[Turn, ...], Method]:
        return tuple(engine.transcript.turns()[:utterances]), cast(Alignment, engine.analyzer("alignment")).method

    return await asyncio.to_thread(_plot, *await hub.inspect(meeting, look), include, exclude)


ThePlot = Annotated[Plot, Depends(plot_of)]


@router.get("/alignment.csv")
async def get_table(meeting: str, hub: TheHub, access: Watcher, table: Table = "metrics") -> Response:
    """One table of the alignment reading."""
    if (reading := await hub.inspect(meeting, lambda engine: engine.readings.get("alignment"))) is None:
        raise NotFound("this meeting has no alignment reading")
    return Response(write_csv(table_rows(reading, table)), media_type="text/csv")


@router.get("/recurrence")
def get_outline(plot: ThePlot) -> Json:
    """The recurrence plot's speakers, concepts and metrics, for the whole meeting so far and under any filter."""
    return plot.outline()


@router.get("/recurrence/tile")
def get_tile(plot: ThePlot, step: Annotated[int, Query(ge=1, le=MAX_UTTERANCES)], row: Index, column: Index) -> Json:
    """Similarities from 0 to 255 as base64, row by row, and the index of each row's and column's speaker."""
    return plot.tile(step, row, column)


@router.get("/recurrence/cell")
def get_cell(plot: ThePlot, row: Index, column: Index) -> Json:
    """Two utterances, their similarity and their shared concepts."""
    return plot.cell(row, column)
