"""A workspace's meetings have its name before their id, so two workspaces can never name the same meeting."""

SEPARATOR = "~"


def within(workspace: str | None, meeting: str) -> str:
    """The full id of what a member of `workspace` calls `meeting`."""
    return meeting if workspace is None or SEPARATOR in meeting else f"{workspace}{SEPARATOR}{meeting}"


def workspace_of(meeting: str) -> str | None:
    workspace, separator, _ = meeting.partition(SEPARATOR)
    return workspace if separator else None
