from typing import TYPE_CHECKING, Annotated

import typer

from monitor.cli import options

if TYPE_CHECKING:
    from monitor.server import RunningServer


def command(
    port: options.Port = None,
    data: options.Data = None,
    host: Annotated[str | None, typer.Option(help="The address to listen on.  [default: 127.0.0.1]")] = None,
    database: options.Database = None,
    ray: Annotated[str | None, typer.Option(help="A Ray address. The server is then one of its gateways.")] = None,
    config: options.Config = None,
    overrides: options.Overrides = None,
) -> None:
    """Run the server and its dashboard. MEETING_MONITOR_TOKEN sets the admin token."""
    from monitor.cli import hosting
    from monitor.cli.terminal import show

    settings = options.settings_from(config, overrides, port=port, data=data, host=host, database=database, ray=ray)

    async def serve(server: "RunningServer") -> None:
        hosting.show_link(server)
        show(f"API docs:  {server.url}/docs")
        show(f"Data:      {'PostgreSQL' if settings.database else settings.data}")
        await hosting.forever()

    hosting.host(settings, serve)
