"""What lists of meetings show of each. It is stored with every update, so listing loads no meeting.

It must hold no words from the transcript, because deleting an utterance could not reach them here.
"""

from monitor.analyzer import Json
from monitor.engine import Engine
from monitor.events import MeetingInfo
from monitor.policy import SEVERITIES
from monitor.report.figures import figures_of

MAX_OPEN_ALERTS = 10
MAX_COACH_CHARACTERS = 200


def summary_of(engine: Engine) -> Json:
    transcript = engine.transcript
    alerts = [item.alert for item in reversed(engine.history.by_id.values()) if item.alert.status != "withdrawn"]
    active = sorted(
        (alert for alert in alerts if alert.status == "active" and not alert.wrong),
        key=lambda alert: -SEVERITIES.index(alert.severity),
    )
    return {
        "title": transcript.info.title,
        "coach": _coach(transcript.info),
        "kind": transcript.info.kind,
        "group": transcript.info.group,
        "date": transcript.origin and transcript.origin.timestamp(),
        "ended": transcript.ended_at is not None,
        "utterances": len(transcript.said),
        "alerts": len(alerts),
        "open_alerts": [
            {"id": alert.id, "kind": alert.kind, "severity": alert.severity, "message": alert.message}
            for alert in active
            if not alert.acknowledged
        ][:MAX_OPEN_ALERTS],
        "lasting": next((alert.message for alert in active if alert.acknowledged and alert.severity != "info"), None),
        "missed": next(
            (alert.message for alert in alerts if alert.severity == "critical" and not alert.acknowledged), None
        ),
        "checklist": _checklist(engine.readings.get("adherence")),
        "figures": figures_of(engine.readings),
    }


def _coach(info: MeetingInfo) -> str | None:
    """An unknown field may hold anything, and PostgreSQL cannot look into JSON that holds a NUL."""
    coach = (info.model_extra or {}).get("coach") or ""
    return str(coach).replace("\0", "")[:MAX_COACH_CHARACTERS] or None


def _checklist(reading: Json | None) -> Json | None:
    if reading is None:
        return None
    return {
        "done": len(reading["covered"]),
        "steps": len(reading["steps"]),
        "missed": sum(step["state"] in ("skipped", "overdue") for step in reading["steps"]),
        "percentile": reading["standing"] and reading["standing"]["percentile"],
    }
