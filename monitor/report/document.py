"""Meetings' results as one printable HTML file that loads nothing. It never holds private notes."""

from collections.abc import Iterable, Iterator, Sequence
from xml.etree.ElementTree import Element

from monitor.analyzer import Json
from monitor.clock import clock
from monitor.report.figures import FIGURES, figures_of
from monitor.report.markup import Child, page_html, tag
from monitor.report.timeline import timeline
from monitor.report.wording import alert_text, reading_lines

MAX_QUOTE_CHARACTERS = 200
SHOWN_IN_FULL = ("agenda", "adherence", "participation")
STEP_STATES = {"done": "✓ Done", "open": "Not yet", "skipped": "✗ Skipped", "overdue": "✗ Overdue"}


def report_html(results: Sequence[Json]) -> str:
    title = _title(results[0]) if len(results) == 1 else f"{len(results):,} meetings"
    articles = (tag("article", *_Report(result, number).sections()) for number, result in enumerate(results))
    return page_html(title, "monitor.report", *articles)


def _title(result: Json) -> str:
    return str(result["meeting"]["title"] or result["source"])


def _name(kind: str) -> str:
    return kind.replace("_", " ").capitalize()


def _table(headings: Sequence[str], rows: Iterable[Sequence[Child]]) -> Element:
    head = tag("thead", tag("tr", *(tag("th", heading, scope="col") for heading in headings)))
    body = tag("tbody", *(tag("tr", *(tag("td", cell) for cell in row)) for row in rows))
    return tag("table", head, body)


def _bar(share: float) -> Element:
    return tag("div", tag("span", style=f"width: {share * 75:.1f}%"), f"{share:.0%}", class_="bar")


class _Report:
    def __init__(self, result: Json, number: int) -> None:
        self._result = result
        self._number = number
        self._rows: list[Json] = result["utterances"]
        self._places = {row["id"]: place for place, row in enumerate(self._rows)}
        self._is_forum = result["meeting"]["kind"] == "forum"
        self._is_timed = bool(self._rows) and not self._is_forum and all(row["start"] is not None for row in self._rows)

    def sections(self) -> Iterator[Element]:
        yield from self._overview()
        parts = {
            "Alerts": self._alerts(),
            "Agenda": self._agenda(),
            "Script": self._script(),
            "Who talked": self._speakers(),
            "Other readings": self._other_readings(),
            "Transcript": self._transcript(),
        }
        for heading, part in parts.items():
            if part is not None:
                yield tag("section", tag("h2", heading), part)

    def _overview(self) -> Iterator[Element]:
        rows = self._rows
        facts = [
            f"{'Posts' if self._is_forum else 'Utterances'}: {len(rows):,}",
            f"Speakers: {len({row['speaker'] for row in rows} - {None})}",
            self._is_timed and f"Length: {clock(max(row['end'] or row['start'] for row in rows) - rows[0]['start'])}",
            self._result["meeting"]["group"],
            not self._result["meeting"]["ended"] and "Still going on",
        ]
        yield tag("h1", _title(self._result))
        yield tag("p", " · ".join(fact for fact in facts if fact), class_="note")
        tiles = (
            tag("div", tag("b", f"{value:.0%}"), FIGURES[name].label, tag("small", FIGURES[name].meaning))
            for name, value in figures_of(self._result).items()
            if value is not None
        )
        yield tag("div", *tiles, class_="figures")
        if (chart := timeline(self._result, self._is_timed)) is not None:
            yield chart
            yield tag("p", "Numbers are agenda items. Thick bars are talk off topic.", class_="note")

    def _alerts(self) -> Element:
        def row(alert: Json) -> list[Child]:
            verdict = "Marked wrong" if alert["wrong"] else "Withdrawn" if alert["status"] == "withdrawn" else None
            what = tag("div", tag("p", alert_text(alert)), self._quote(alert["evidence"]))
            kind = tag("div", tag("b", _name(alert["kind"])), verdict and tag("p", verdict, class_="note"))
            return [self._link(alert["utterance"]), kind, what, alert["next_step"]]

        alerts = self._result["alerts"]
        return _table(["At", "Kind", "What happened", "Next step"], map(row, alerts)) if alerts else tag("p", "None.")

    def _agenda(self) -> Element | None:
        if not (reading := self._result.get("agenda")):
            return None
        rows = (
            [
                f"{number}. {item['title']}",
                clock(60 * item["minutes"]) if item["minutes"] else "–",
                "Not reached" if not item["reached"] else clock(item["seconds"]) if item["seconds"] else "Discussed",
            ]
            for number, item in enumerate(reading["items"], 1)
        )
        return _table(["Item", "Planned", "Spent"], rows)

    def _script(self) -> Element | None:
        if not (reading := self._result.get("adherence")):
            return None
        rows = (
            [
                step["title"] + ("" if step["required"] else " (optional)"),
                STEP_STATES[step["state"]],
                self._quote(step.get("evidence", ())),
            ]
            for step in reading["steps"]
        )
        return _table(["Step", "State", "What was said"], rows)

    def _speakers(self) -> Element | None:
        if not (reading := self._result.get("participation")):
            return None
        rows = [[row["name"], _bar(row["share"]), f"{row['utterances']:,}"] for row in reading["speakers"]]
        if others := reading["speaker_count"] - len(rows):
            rows.append([f"{others:,} more", _bar(max(0, 1 - sum(row["share"] for row in reading["speakers"]))), ""])
        return _table(["Speaker", f"Share of {reading['measure']}", "Posts" if self._is_forum else "Utterances"], rows)

    def _other_readings(self) -> Element | None:
        # One that abstains or has failed has no section of its own.
        shown = {name for name in SHOWN_IN_FULL if self._result.get(name)}
        rows = [[_name(name), line] for name, line in reading_lines(self._result) if name not in shown]
        return _table(["Analysis", "Reading"], rows) if rows else None

    def _transcript(self) -> Element:
        def line(place: int, row: Json) -> Element:
            when = tag("a", self._when(place), href=row["url"], rel="noreferrer") if "url" in row else self._when(place)
            is_off = row.get("on_topic") is False
            said = tag("p", row["speaker"] and tag("b", f"{row['speaker']}: "), row["text"])
            if is_off:
                said.append(tag("i", " (off topic)", class_="note"))
            return tag("li", tag("span", when), said, id=self._anchor(place), class_="away" if is_off else "")

        return tag("ol", *(line(place, row) for place, row in enumerate(self._rows)), class_="transcript")

    def _quote(self, evidence: Sequence[str]) -> Element | None:
        if (place := next((self._places[id] for id in evidence if id in self._places), None)) is None:
            return None
        text = self._rows[place]["text"]
        short = text if len(text) <= MAX_QUOTE_CHARACTERS else f"{text[:MAX_QUOTE_CHARACTERS]}…"
        return tag("p", self._link(self._rows[place]["id"]), f" “{short}”", class_="note")

    def _link(self, utterance: str | None) -> Child:
        place = self._places.get(utterance)
        return "–" if place is None else tag("a", self._when(place), href=f"#{self._anchor(place)}")

    def _anchor(self, place: int) -> str:
        return f"m{self._number}-u{place}"

    def _when(self, place: int) -> str:
        return clock(self._rows[place]["start"]) if self._is_timed else f"#{place + 1}"
