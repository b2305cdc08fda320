"""Serves the dashboard. Nothing that it loads comes from another origin."""

from importlib.resources import files
from pathlib import Path

from fastapi import FastAPI, Request, Response
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles

FOLDER = Path(str(files("monitor") / "dashboard"))
PAGE_HEADERS = {
    # plotly.js writes inline styles.
    "Content-Security-Policy": "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data: blob:; "
    "base-uri 'none'; frame-ancestors 'none'",
    "Referrer-Policy": "no-referrer",
}


def add_dashboard(app: FastAPI) -> None:
    """The guard marks all of it `no-cache`, so that a browser never mixes the files of two versions."""
    charts = StaticFiles(packages=[("plotly", "package_data")], follow_symlink=True)

    @app.get("/", include_in_schema=False)
    async def page() -> Response:
        return FileResponse(FOLDER / "index.html", headers=PAGE_HEADERS)

    @app.get("/panels.json", include_in_schema=False)
    def panels() -> list[str]:
        return sorted(path.name for path in (FOLDER / "panels").glob("*.js"))

    @app.get("/plotly.js", include_in_schema=False)
    async def plotly(request: Request) -> Response:
        # It is several megabytes, and unlike FileResponse this answers 304 to a browser whose copy is current.
        return await charts.get_response("plotly.min.js", request.scope)

    app.mount("/static", StaticFiles(directory=FOLDER))
