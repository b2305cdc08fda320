"""The cohort report as one HTML file that loads nothing."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from xml.etree.ElementTree import Element

from monitor.analyzer import Json
from monitor.cohort import charts
from monitor.cohort.report import ALL, UNKNOWN
from monitor.report.markup import page_html, tag
from monitor.script.model import EVERYONE

NAMES = {"raw": "No preprocessing", "stop_words": "No stop words", "stems": "Stems", "tfidf": "Tf-idf", "lsa": "LSA"}
MAX_ROWS = 60
MAX_MATRIX_COLUMNS = 20

Grid = Mapping[str, Mapping[str, float | None]]


def report_html(report: Json) -> str:
    groups = _by(report["groups"], "by")
    named = {by: own for by, own in groups.items() if by != ALL}
    sections = (
        *_overview(report, groups),
        *_distributions(report, groups),
        *_coverage(report),
        *_trend(report),
        *_preprocessings(report, named or groups),
        *_replicability(report, groups[ALL][0]),
        *_sample(report),
    )
    return page_html("Cohort report", "monitor.cohort", *sections)


def _by(rows: Iterable[Json], key: str) -> dict[str, list[Json]]:
    grouped = defaultdict(list)
    for row in rows:
        grouped[row[key] or UNKNOWN].append(row)
    return grouped


def _note(text: str) -> Element:
    return tag("p", text, class_="note")


def _shaded(corner: str, grid: Grid, pattern: str = ".3f", bounds: tuple[float, float] | None = None) -> Element:
    """A table whose cells are darker the higher they stand within `bounds`, or else within their column."""
    columns = list(dict.fromkeys(column for row in grid.values() for column in row))

    def cell(value: float | None, column: str) -> Element:
        if value is None:
            return tag("td", "–")
        others = [other for row in grid.values() if (other := row.get(column)) is not None]
        low, high = bounds or (min(others), max(others))
        depth = 0.45 * max(0, value - low) / (high - low or 1)
        return tag("td", format(value, pattern), style=f"background: rgb(52 120 214 / {depth:.2f})")

    header = tag("tr", *(tag("th", name, scope="col") for name in (corner, *columns)))
    rows = (
        tag("tr", tag("th", name, scope="row"), *(cell(row.get(column), column) for column in columns))
        for name, row in grid.items()
    )
    return tag("div", tag("table", header, *rows), class_="scroll")


def _overview(report: Json, groups: Mapping[str, Sequence[Json]]) -> Iterator[Element]:
    whole = groups[ALL][0]
    yield tag("h1", "Cohort report")
    yield tag(
        "p",
        f"Calls: {whole['calls']:,}. Median adherence: {whole['median']:.3f} ({NAMES[report['preprocessing']]}). "
        f"Unusually low calls: {whole['low_outliers']:,}.",
    )
    if low := [coach for coach in groups.get("coach", ()) if coach["median"] < whole["lower_quartile"]]:
        names = ", ".join(f"{coach['group']} ({coach['median']:.3f}, n = {coach['calls']})" for coach in low[:10])
        yield tag("p", tag("strong", "Coaches whose median call is in the lowest quarter: "), names, ".")
    yield _note(
        "Adherence is the cosine between the deliverer's words and the script's. It means something only beside other "
        "calls, and it finds poor deliveries better than excellent ones. Read the calls before judging a coach."
    )
    if problems := report["problems"]:
        listed = tag("ul", *(tag("li", problem) for problem in problems))
        yield tag("details", tag("summary", tag("strong", f"Problems with the input: {len(problems):,}")), listed)


def _distributions(report: Json, groups: Mapping[str, Sequence[Json]]) -> Iterator[Element]:
    yield tag("h2", "Distributions")
    yield _note(
        "A box spans the middle half of a group's calls, with a bar at the median. Outliers lie more than 1.5 box "
        "lengths outside it: red below, hollow above. Point at a call to see its name."
    )
    for by in (by for by in ("coach", "study", "site", ALL) if by in groups):
        calls = {ALL: report["calls"]} if by == ALL else _by(report["calls"], by)
        shown = groups[by][:MAX_ROWS]
        cut = f": the lowest {MAX_ROWS} of {len(groups[by]):,}" if len(groups[by]) > MAX_ROWS else ""
        yield tag("h3", "All calls" if by == ALL else f"By {by}{cut}")
        yield charts.distributions([(group, calls[group["group"]]) for group in shown], report["preprocessing"])


def _coverage(report: Json) -> Iterator[Element]:
    yield tag("h2", "Coverage of each step")
    checked, total = sum(call["covered"] is not None for call in report["calls"]), len(report["calls"])
    sampled = f", in a random sample of {checked:,} of the {total:,} calls" if checked < total else ""
    yield _note(f"The share of calls that delivered each step{sampled}." if checked else "No call was checked.")
    for script, rows in _by(report["steps"], "script").items():
        grid: dict[str, dict[str, float | None]] = defaultdict(dict)
        calls = {row["coach"]: row["calls"] for row in sorted(rows, key=lambda row: row["calls"])}
        for row in rows:
            step = row["title"] + ("" if row["required"] else " (optional)")
            grid[f"{row['coach'] or 'All calls'} ({calls[row['coach']]:,})"][step] = row["share"]
        yield tag("h3", script)
        yield _shaded("Coach (calls)", grid, ".0%", (0, 1))


def _trend(report: Json) -> Iterator[Element]:
    yield tag("h2", "Trend")
    if len(report["trend"]) < 2:
        yield _note("A trend needs calls on at least two dates. Give each call's date in the table of calls.")
        return
    yield _note(
        f"The median of each {report['trend'][0]['period']}, in a band that holds the middle half of its calls."
    )
    if change := report["change_per_30_days"]:
        yield tag("p", "Change per 30 days: {estimate:+.3f} (95% interval {low:+.3f} to {high:+.3f}).".format(**change))
    yield charts.trend(report["trend"])


def _preprocessings(report: Json, groups: Mapping[str, Sequence[Json]]) -> Iterator[Element]:
    yield tag("h2", "Adherence under five preprocessings")
    yield _note("Means. Each preprocessing includes those to its left. Trust a ranking that holds across the columns.")
    for by, own in groups.items():
        yield _shaded(by.title(), {row["group"]: {NAMES[name]: row[name] for name in NAMES} for row in own[:MAX_ROWS]})
    yield tag("h3", "How well their rankings of the calls agree (Spearman)")
    grid = {NAMES[row["preprocessing"]]: {NAMES[name]: row[name] for name in NAMES} for row in report["agreement"]}
    yield _shaded("", grid, ".2f", (0, 1))


def _replicability(report: Json, whole: Json) -> Iterator[Element]:
    yield tag("h2", "Replicability")
    yield _note("How alike deliveries are: the mean cosine between calls, within a group (diagonal) and across groups.")
    if whole["replicability"] is not None:
        yield tag("p", f"Over all calls: {whole['replicability']:.3f}.")
    for by, cells in _by(report["replicability"], "by").items():
        grid = {name: {c["with"]: c["replicability"] for c in row} for name, row in _by(cells, "group").items()}
        values = [cell["replicability"] for cell in cells if cell["replicability"] is not None]
        if len(grid) > MAX_MATRIX_COLUMNS:
            yield _note(f"The matrix by {by} has {len(grid)} columns; it is in the CSV table “replicability”.")
        else:
            yield _shaded(by.title(), grid, bounds=(min(values), max(values)))


def _sample(report: Json) -> Iterator[Element]:
    yield tag("h2", "Calls to read")
    for band, calls in _by(report["sample"], "band").items():
        yield tag("h3", band.title())
        for call in calls:
            about = " · ".join(filter(None, (f"{call['adherence']:.3f}", call["coach"], call["call"])))
            lines = (
                tag("p", tag("b", speaker and f"{speaker}: "), text)
                if call["speaker"] in (speaker, EVERYONE)
                else tag("p", speaker and f"{speaker}: ", text, class_="other")
                for speaker, text in call["lines"]
            )
            yield tag("details", tag("summary", about), *lines)
