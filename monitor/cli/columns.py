"""Rows of values as aligned columns, for people."""

from collections.abc import Mapping, Sequence

from monitor.cli.terminal import show


def show_table(title: str, rows: Sequence[Mapping[str, object]]) -> None:
    """Columns with no value in any row are left out, and so is a table with no rows."""
    names = [name for name in (rows[0] if rows else ()) if any(row[name] is not None for row in rows)]
    lines = [names, *([_cell(row[name]) for name in names] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    if names:
        show(title)
        for line in lines:
            show("  " + "  ".join(cell.ljust(width) for cell, width in zip(line, widths, strict=True)).rstrip())
        show()


def _cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.4f}" if abs(value) < 100 else f"{value:.1f}"
    return "-" if value is None else " ".join(str(value).split())
