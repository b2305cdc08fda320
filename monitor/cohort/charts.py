"""The report's two charts, as SVG, so that the file needs no script and prints well."""

from collections.abc import Callable, Sequence
from datetime import date
from xml.etree.ElementTree import Element

import numpy as np

from monitor.analyzer import Json
from monitor.report.markup import tag

WIDTH, LEFT, RIGHT = 860, 190, 840
ROW = 28
MAX_DOTS = 80  # in a row; beyond this only outliers are drawn
NAME_CHARACTERS = 20


def _scale(low: float, high: float, start: float, end: float) -> Callable[[float], float]:
    return lambda value: round(start + (value - low) / (high - low or 1) * (end - start), 1)


def _ticks(values: Sequence[float]) -> list[float]:
    step = 0.05 if max(values) - min(values) < 0.4 else 0.1
    return [step * n for n in range(int(np.floor(min(values) / step)), int(max(values) / step) + 2)]


def _svg(height: float, label: str, parts: list[Element]) -> Element:
    return tag("svg", *parts, viewBox=f"0 0 {WIDTH} {height}", role="img", aria_label=label)


def distributions(groups: Sequence[tuple[Json, list[Json]]], score: str) -> Element:
    """A box from quartile to quartile for each group, with its calls as dots and its outliers marked."""
    ticks = _ticks([group[end] for group, _ in groups for end in ("lowest", "highest")])
    x, bottom = _scale(ticks[0], ticks[-1], LEFT, RIGHT), ROW * len(groups)
    parts = [tag("line", x1=x(tick), x2=x(tick), y1=0, y2=bottom, class_="grid") for tick in ticks]
    parts += [tag("text", f"{tick:.2f}", x=x(tick), y=bottom + 16, text_anchor="middle") for tick in ticks]
    for row, (group, calls) in enumerate(groups):
        y, name = ROW * row + ROW / 2, group["group"]
        short = name if len(name) <= NAME_CHARACTERS else name[: NAME_CHARACTERS - 1] + "…"
        lower, median, upper = (x(group[key]) for key in ("lower_quartile", "median", "upper_quartile"))
        parts += [
            tag("text", tag("title", name), f"{short} ({len(calls):,})", x=LEFT - 12, y=y + 4, text_anchor="end"),
            tag("line", x1=x(group["lowest"]), x2=x(group["highest"]), y1=y, y2=y, class_="range"),
            tag("rect", x=lower, y=y - 9, width=round(upper - lower, 1), height=18, class_="box"),
            tag("line", x1=median, x2=median, y1=y - 9, y2=y + 9, class_="median"),
        ]
        for call in calls:
            if (outlier := call[f"outlier_{group['by']}"]) or len(calls) <= MAX_DOTS:
                about = tag("title", f"{call['call']}: {call[score]:.3f}")
                parts.append(
                    tag("circle", about, cx=x(call[score]), cy=y, r=5 if outlier else 2.5, class_=outlier or "call")
                )
    return _svg(bottom + 24, "Adherence of each group's calls", parts)


def trend(periods: Sequence[Json]) -> Element:
    """The median over time, in a band from quartile to quartile."""
    days = [date.fromisoformat(period["start"]).toordinal() for period in periods]
    ticks = _ticks([period[key] for period in periods for key in ("lower_quartile", "upper_quartile")])
    x, y = _scale(days[0], days[-1], 80, RIGHT - 30), _scale(ticks[0], ticks[-1], 200, 10)

    def points(key: str) -> list[str]:
        return [f"{x(day)},{y(period[key])}" for day, period in zip(days, periods, strict=True)]

    parts = [tag("line", x1=50, x2=RIGHT, y1=y(tick), y2=y(tick), class_="grid") for tick in ticks]
    parts += [tag("text", f"{tick:.2f}", x=42, y=y(tick) + 4, text_anchor="end") for tick in ticks]
    parts.append(
        tag("polygon", points=" ".join(points("lower_quartile") + points("upper_quartile")[::-1]), class_="box")
    )
    parts.append(tag("polyline", points=" ".join(points("median")), class_="median"))
    labelled = float("-inf")
    for day, period in zip(days, periods, strict=True):
        about = tag("title", f"{period['start']}: median {period['median']:.3f} of {period['calls']} calls")
        parts.append(tag("circle", about, cx=x(day), cy=y(period["median"]), r=3.5, class_="call"))
        if x(day) - labelled > 90:
            labelled = x(day)
            parts.append(tag("text", period["start"], x=labelled, y=220, text_anchor="middle"))
    return _svg(228, "Median adherence over time", parts)
