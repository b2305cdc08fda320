"""An alert as a chat message, in which no one's words can ping, format or link."""

import re
import unicodedata
from urllib.parse import quote

from monitor.alerts import FiledAlert

MAX_TITLE_CHARACTERS = 120

# Services differ in how they escape, and some undo it. These look alike and mean nothing to any of them.
_LOOKALIKES = str.maketrans("@<>[]*_`~|\\#&{}$", "＠‹›［］∗ˍˋ∼∣∖＃＆｛｝＄")
_LINK_LIKE = re.compile(r"(?<=\w)\.(?=[^\W\d_]{2})|(?<=\d\.\d)\.|:(?=[^\s\d])")
_ZERO_WIDTH_SPACE = "\u200b"
_PLAIN_ADDRESS = "/:?=&#%+"


def harmless(text: str) -> str:
    """One line, with no mention, markup, emoji code, command or clickable address."""
    visible = "".join(letter for letter in " ".join(text.split()) if unicodedata.category(letter) not in ("Cc", "Cf"))
    return _LINK_LIKE.sub(rf"\g<0>{_ZERO_WIDTH_SPACE}", visible.translate(_LOOKALIKES))


def chat_message(filed: FiledAlert, dashboard: str | None) -> tuple[str, str]:
    """A title and a body. Every line begins with the monitor's own words, where a service looks for commands."""
    alert = filed.alert
    title = f"Alert ({harmless(alert.kind)}): {harmless((filed.title or filed.meeting)[:MAX_TITLE_CHARACTERS])}"
    lines = {
        "Earlier" if alert.status == "cleared" else "Now": harmless(alert.message),
        "About": harmless(", ".join(alert.keywords)),
        "Next step": harmless(alert.next_step),
        "Post": alert.url and quote(alert.url, _PLAIN_ADDRESS, errors="replace"),
        "Dashboard": dashboard,
    }
    return title, "\n".join(f"{label}: {text}" for label, text in lines.items() if text)
