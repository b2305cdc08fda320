"""Short coaching calls whose alerts do not depend on a model: a forbidden phrase, and a step that is overdue."""

MARKUP = "<img src=x onerror=alert(1)><b>bold</b>"
SCRIPT = """## Welcome
Thank you for making time today. How have things been since we last spoke?

## Agree on one goal
What is the one thing that you would most like to change before our next call?

## Do not say
- you should have known
"""
WELCOME = "Thank you for making time today. How have things been since we last spoke?"
FORBIDDEN = "Honestly, you should have known that."


def call(*lines, **info):
    """The coach says each line, ten seconds apart."""
    steps = [{"id": "welcome", "text": WELCOME}, {"id": "goal", "text": "What would you most like to change?"}]
    script = {"speaker": "Coach", "steps": steps, "avoid": ["you should have known"]}
    said = [
        {"id": str(n), "speaker": "Coach", "text": text, "start": 10 * n, "end": 10 * n + 5}
        for n, text in enumerate(lines)
    ]
    return [{"type": "meeting", "kind": "coaching", "script": script, **info}, *said]


def new_workspace(server, name):
    """The token of a workspace, which is as good as an empty server."""
    return server.http.post("/api/tokens", json={"workspace": name}).raise_for_status().json()["token"]
