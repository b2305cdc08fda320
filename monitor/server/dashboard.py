"""Serves the dashboard. Nothing that it loads comes from another origin."""

from importlib.resources import files
from importlib.util import find_spec
from pathlib import Path

from fastapi import FastAPI, Response
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles

FOLDER = Path(str(files("monitor") / "dashboard"))
PAGE_HEADERS = {
    # plotly.js writes inline styles.
    "Content-Security-Policy": "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data: blob:; "
    "base-uri 'none'; frame-ancestors 'none'",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-cache",
}


def add_dashboard(app: FastAPI) -> None:
    @app.get("/", include_in_schema=False)
    async def page() -> Response:
        return FileResponse(FOLDER / "index.html", headers=PAGE_HEADERS)

    @app.get("/panels.json", include_in_schema=False)
    def panels() -> list[str]:
        return sorted(path.name for path in (FOLDER / "panels").glob("*.js"))

    @app.get("/plotly.js", include_in_schema=False)
    def plotly() -> Response:
        package = find_spec("plotly")  # found without importing it, which is slow
        assert package and package.origin
        path = Path(package.origin).parent / "package_data" / "plotly.min.js"
        return FileResponse(path, headers={"Cache-Control": "max-age=86400"})  # it is several megabytes

    app.mount("/static", StaticFiles(directory=FOLDER))
