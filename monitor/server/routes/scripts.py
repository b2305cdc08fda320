"""The library of saved scripts. Each workspace has its own."""

from typing import Annotated

from fastapi import APIRouter
from pydantic import BaseModel, StringConstraints

from monitor.analyzer import Json
from monitor.errors import Conflict, NotFound, TooLarge
from monitor.events import Configure, MeetingInfo, Name, Utterance
from monitor.meeting import Meeting
from monitor.plugin import Access
from monitor.script import read_script
from monitor.script.files import MAX_FILE_CHARACTERS
from monitor.script.model import EVERYONE
from monitor.server.access import Manager, TheHub

MAX_SCRIPTS = 200
MAX_TRIED_CHARACTERS = 20_000

router = APIRouter(prefix="/api/scripts", tags=["coaching"])

ScriptText = Annotated[str, StringConstraints(max_length=MAX_FILE_CHARACTERS)]


class SavedScript(BaseModel):
    name: Name
    text: ScriptText
    replaces: Name | None = None
    """The saved script that this one is an edit of."""


class Trial(BaseModel):
    text: ScriptText
    said: Annotated[str, StringConstraints(max_length=MAX_TRIED_CHARACTERS)] = ""
    """What the deliverer says, one utterance a line."""


@router.get("")
def list_saved_scripts(hub: TheHub, access: Manager) -> list[Json]:
    library = hub.store.states(_key(access))
    return [{"name": name, "text": library[name]} for name in sorted(library, key=str.casefold)]


@router.put("", status_code=204)
def save_script(script: SavedScript, hub: TheHub, access: Manager) -> None:
    """Calls that have the script already keep the version that they were given."""
    read_script(script.text.encode())
    others = hub.store.states(_key(access)).keys() - {script.replaces}
    if script.name in others:
        raise Conflict(f"there is a script called {script.name} already; choose another name")
    if len(others) >= MAX_SCRIPTS:
        raise TooLarge(f"at most {MAX_SCRIPTS} scripts can be saved; delete one first")
    hub.store.save_state(_key(access, script.name), script.text)
    if script.replaces not in (None, script.name):
        hub.store.save_state(_key(access, script.replaces), None)


@router.delete("", status_code=204)
def delete_script(name: str, hub: TheHub, access: Manager) -> None:
    if name not in hub.store.states(_key(access)):
        raise NotFound(f"there is no script called {name}")
    hub.store.save_state(_key(access, name), None)


@router.post("/try")
def try_script(trial: Trial, hub: TheHub, access: Manager) -> Json:
    """The script as it is read, and the result of a call in which these lines are said. Nothing is stored."""
    script = read_script(trial.text.encode())
    meeting = Meeting(settings=hub.settings, analyzers=[hub.toolkit.analyzers["adherence"]])
    lines = [Utterance(speaker="Coach", text=line) for line in trial.said.splitlines() if line.strip()]
    anyone_delivers = Configure(analyzers={"adherence": {"speaker": EVERYONE}})
    meeting.feed_all([anyone_delivers, MeetingInfo(kind="coaching", script=script), *lines])
    return meeting.result()


def _key(access: Access, name: str | None = "") -> str:
    return f"scripts:{access.workspace or ''}:{name}"
