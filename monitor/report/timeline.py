"""The course of a meeting as SVG, so that the report needs no script and prints well."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from xml.etree.ElementTree import Element

from monitor.analyzer import Json
from monitor.clock import clock
from monitor.report.markup import tag

WIDTH, LEFT, RIGHT = 860, 84, 850
LANE, BAR = 30, 20
MAX_POINTS = 400


def timeline(result: Json, is_timed: bool) -> Element | None:
    rows = result["utterances"]
    if len(rows) < 2:
        return None
    marks = [row["start"] for row in rows] if is_timed else list(range(len(rows)))
    marks.append(max(*marks, rows[-1]["end"] or 0) if is_timed else len(rows))
    first, span = min(marks), marks[-1] - min(marks) or 1
    xs = [round(LEFT + (mark - first) / span * (RIGHT - LEFT), 1) for mark in marks]
    drawn = {
        "Agenda": list(_agenda(rows, xs)),
        "Topic": list(_topic(rows, xs)),
        "Overload": list(_overload(rows, xs)),
        "Alerts": list(_alerts(result, xs)),
    }
    lanes = [(name, shapes) for name, shapes in drawn.items() if shapes]
    if not lanes:
        return None
    parts = [
        tag("g", tag("text", name, x=0, y=15), *shapes, transform=f"translate(0 {LANE * at})")
        for at, (name, shapes) in enumerate(lanes)
    ]
    bottom = LANE * len(lanes) + 8
    for share, anchor in ((0, "start"), (0.25, "middle"), (0.5, "middle"), (0.75, "middle"), (1, "end")):
        mark = first + share * span
        text = clock(mark) if is_timed else f"{max(1, round(mark)):,}"
        parts.append(tag("text", text, x=LEFT + share * (RIGHT - LEFT), y=bottom, text_anchor=anchor))
    return tag("svg", *parts, viewBox=f"0 0 {WIDTH} {bottom + 6}", role="img", aria_label="The course of the meeting")


def _stretches(rows: Sequence[Json], xs: Sequence[float], field: str) -> Iterator[tuple[int, float, float]]:
    """Each run of one value, with where it begins and how wide it is. An utterance without a value breaks no run."""
    judged = (at for at, row in enumerate(rows) if row.get(field) is not None)
    starts = [next(run) for _, run in groupby(judged, lambda at: rows[at][field])]
    for start, stop in zip(starts, [*starts[1:], len(rows)], strict=False):
        yield rows[start][field], xs[start], round(max(1, xs[stop] - xs[start]), 1)


def _agenda(rows: Sequence[Json], xs: Sequence[float]) -> Iterator[Element]:
    for item, x, width in _stretches(rows, xs, "agenda_item"):
        yield tag("rect", x=x, width=width, height=BAR, class_="item")
        if width >= 18:
            yield tag("text", str(item + 1), x=x + width / 2, y=15, text_anchor="middle")


def _topic(rows: Sequence[Json], xs: Sequence[float]) -> Iterator[Element]:
    for on_topic, x, width in _stretches(rows, xs, "on_topic"):
        height = 4 if on_topic else BAR
        yield tag("rect", x=x, y=(BAR - height) / 2, width=width, height=height, class_="on" if on_topic else "off")


def _overload(rows: Sequence[Json], xs: Sequence[float]) -> Iterator[Element]:
    risks = [
        (x, row["overload_risk"]) for x, row in zip(xs, rows, strict=False) if row.get("overload_risk") is not None
    ]
    if points := [f"{x},{BAR * (1 - risk):.1f}" for x, risk in risks[:: len(risks) // MAX_POINTS + 1]]:
        yield tag("polyline", points=" ".join(points), class_="risk")


def _alerts(result: Json, xs: Sequence[float]) -> Iterator[Element]:
    places = {row["id"]: x for row, x in zip(result["utterances"], xs, strict=False)}
    for alert in result["alerts"]:
        if alert["status"] != "withdrawn" and not alert["wrong"] and alert["utterance"] in places:
            shape = f"M {places[alert['utterance']]} 3 l 7 14 h -14 z"
            yield tag("path", tag("title", alert["message"]), d=shape, class_=alert["severity"])
