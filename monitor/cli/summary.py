"""A result in a few readable lines."""

from collections.abc import Iterator

from monitor.analyzer import Json
from monitor.clock import clock
from monitor.report.wording import alert_text, reading_lines


def summarise(result: Json) -> Iterator[str]:
    utterances, title = result["utterances"], result["meeting"]["title"]
    yield f"{title} ({result['source']})" if title else result["source"]
    speakers = {row["speaker"] for row in utterances} - {None}
    times = [time for row in utterances for time in (row["start"], row["end"]) if time is not None]
    length = f", {clock(max(times) - min(times))} long" if times else ""
    yield f"  Utterances: {len(utterances):,}, speakers: {len(speakers)}{length}"
    yield ""
    for name, line in reading_lines(result):
        yield f"  {name:<14}{line}"
    yield ""
    yield f"  Alerts: {len(result['alerts']) or 'none'}"
    for alert in result["alerts"]:
        yield f"  {alert_line(alert)}"
    yield ""


def alert_line(alert: Json) -> str:
    when = f"at {alert['utterance']}" if alert["time"] is None else clock(alert["time"])
    return f"{when:>8}  {alert['kind']}: {alert_text(alert)} {alert['next_step']} {alert['url'] or ''}".rstrip()
