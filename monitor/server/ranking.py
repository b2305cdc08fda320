"""Which live meeting needs a person first, and why."""

from collections.abc import Iterable

from monitor.analyzer import Json

IDLE_SECONDS = 1800
LOW_PERCENTILE = 20
CONCERNS = ("critical", "warning", "watch", "fine", "idle")


def ranked(summaries: Iterable[Json], now: float) -> list[Json]:
    """The worst first, each with its `concern` and the `reason` for it."""
    rows = []
    for summary in summaries:
        concern, reason = _judge(summary, now)
        rows.append(summary | {"concern": concern, "reason": reason})
    return sorted(rows, key=_badness)


def _judge(summary: Json, now: float) -> tuple[str, str]:
    # A thread waits for its moderator, but a call that was never ended must not stay on top for ever.
    if summary["kind"] != "forum" and now - summary["updated"] > IDLE_SECONDS:
        return "idle", f"Nothing has come in for over {IDLE_SECONDS // 60} minutes."
    if alerts := _pressing(summary):
        return alerts[0]["severity"], alerts[0]["message"]
    if summary["missed"]:
        return "watch", f"Earlier, and not answered: {summary['missed']}"
    if summary["lasting"]:
        return "watch", f"Seen, and still going on: {summary['lasting']}"
    checklist = summary["checklist"]
    if checklist and (missed := checklist["missed"]):
        return "watch", f"{missed} {'step is' if missed == 1 else 'steps are'} skipped or overdue."
    if checklist and checklist["percentile"] is not None and checklist["percentile"] < LOW_PERCENTILE:
        return "watch", f"Less on script than {100 - checklist['percentile']}% of earlier calls at this point."
    return "fine", "Nothing needs attention." if summary["utterances"] else "Waiting for the first words."


def _pressing(summary: Json) -> list[Json]:
    return [alert for alert in summary["open_alerts"] if alert["severity"] != "info"]


def _badness(row: Json) -> tuple[float, ...]:
    """Nothing in it changes with every utterance, so that the board stands still."""
    missed = row["checklist"]["missed"] if row["checklist"] else 0
    return CONCERNS.index(row["concern"]), -len(_pressing(row)), -missed, -row["created"]
