"""What lists of meetings show of each. It is stored with every update, so listing loads no meeting."""

from monitor.analyzer import Json
from monitor.engine import Engine


def summary_of(engine: Engine) -> Json:
    transcript = engine.transcript
    alerts = [item.alert for item in engine.history.by_id.values()]
    return {
        "title": transcript.info.title,
        "kind": transcript.info.kind,
        "group": transcript.info.group,
        "ended": transcript.ended_at is not None,
        "utterances": len(transcript.said),
        "alerts": sum(alert.status != "withdrawn" for alert in alerts),
        "open_alerts": [
            {"kind": alert.kind, "severity": alert.severity, "message": alert.message}
            for alert in alerts
            if alert.status == "active" and not alert.acknowledged
        ],
    }
