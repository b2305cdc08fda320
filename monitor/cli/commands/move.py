from monitor.cli import options
from monitor.cli.terminal import show
from monitor.errors import BadInput


def command(data: options.Data = None, database: options.Database = None, config: options.Config = None) -> None:
    """Copy a stopped server's whole store into an empty PostgreSQL database. The data folder stays as it is."""
    from monitor.store.backup import move

    settings = options.settings_from(config, None, data=data, database=database)
    if settings.database is None:
        raise BadInput("name the database with --database or MEETING_MONITOR_DATABASE")
    show(f"Meetings moved: {move(settings.data, settings.database.get_secret_value()):,}.")
