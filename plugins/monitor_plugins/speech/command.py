"""`meeting-monitor listen`."""

from pathlib import Path
from typing import Annotated

import typer

from monitor.cli.live import LiveFlags, with_live_flags
from monitor.cli.terminal import show
from monitor.errors import BadInput


@with_live_flags
def listen(
    flags: LiveFlags,
    own: Annotated[
        list[str] | None,
        typer.Option("--input", metavar="NAME=DEVICE", help="A device that one person speaks into. May be repeated."),
    ] = None,
    shared: Annotated[
        list[str] | None,
        typer.Option(
            "--shared",
            metavar="NAME=DEVICE",
            help="A device that carries several people, such as a call. May be repeated.  [default: the microphone]",
        ),
    ] = None,
    list_devices: Annotated[bool, typer.Option("--list", help="List the devices; * marks the default.")] = False,
    enrol: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME=FILE", help="A recording of one person's voice. May be repeated."),
    ] = None,
    model: Annotated[str | None, typer.Option(help="A Whisper size, folder or repository.  [default: base]")] = None,
    language: Annotated[str | None, typer.Option(help="A language code, or auto.  [default: en]")] = None,
    gpu: Annotated[bool, typer.Option("--gpu", help="Recognise on an NVIDIA GPU.")] = False,
    keep_audio: Annotated[Path | None, typer.Option(metavar="FOLDER", help="Save the audio there.")] = None,
) -> None:
    """Monitor what the microphone hears. A DEVICE is its number or part of its name."""
    from monitor.cli import hosting
    from monitor_plugins.speech.microphone import describe_devices
    from monitor_plugins.speech.session import Session

    if list_devices:
        show("\n".join(describe_devices()))
        return
    speech = {
        "speech.model": model,
        "speech.language": language,
        "speech.device": "cuda" if gpu else None,
        "speech.keep_audio": keep_audio,
        "speech.enrol": dict(_named(value, "--enrol", "FILE") for value in enrol) if enrol else None,
    }
    settings = flags.settings(**speech)
    session = Session(settings, flags.meeting_id(flags.title or "listen"), flags.info())
    for value in own or ():
        session.add(*_named(value, "--input", "DEVICE"), shared=False)
    for value in shared or (() if own else ("",)):
        name, device = _named(value, "--shared", "DEVICE") if "=" in value else (None, value)
        session.add(name, device, shared=True)
    hosting.host(hosting.on_any_port(settings), session.run)


def _named(value: str, flag: str, what: str) -> tuple[str, str]:
    name, equals, named = (part.strip() for part in value.partition("="))
    if not name or not equals:
        raise BadInput(f"{flag} {value}: write it as NAME={what}")
    return name, named
