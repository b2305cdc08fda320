"""Zoom's chat logs: saved (current and older layouts) and from a cloud recording."""

import re

from monitor.analyzer import Options
from monitor.documents import check_lines
from monitor.errors import BadInput
from monitor.plugin import Conversation, InputFile, Reader
from monitor_plugins.files.clocks import TIME, from_time_of_day, read_time
from monitor_plugins.files.turns import Turn, at, conversation

_FROM = "From|Von|De|Da|Van|Od|Från|Fra|От"
_TO = "to|an|a|à|para|per|naar|aan|do|till|til|кому"
_EVERYONE = re.compile(
    r"(?:everyone|all|(?:all )?panelists and attendees|alle|todos|tout le monde|tous|tutti|iedereen|wszyscy|alla|все)"
    r"(?: \(in meeting\)| in (?:the )?meeting)?",
    re.IGNORECASE,
)
_TIMED = re.compile(rf"({TIME})\s+(\S.*)")
_SAVED = re.compile(rf"(?:{_FROM})\s+(.*)", re.IGNORECASE)
_RECIPIENT = re.compile(rf"(.*\S)\s+(?:{_TO})\s+(.+)", re.IGNORECASE)
_CLOUD = re.compile(r"([^\t]{1,200}): ?(?:\t|$)(.*)")
_AFTER_THE_TIME = (
    rf"[^\S\n]+(?:{_FROM})\s[^\n]{{1,300}}:(?:\s|$)",
    r" ?\t[^\t\n]{1,200}: ?\t",  # from a cloud recording
    r"[^\n]{1,300}: *\n\t",  # saved, in any language
    r"\t [^\n]{1,300} : ",  # saved by an older version, in any language
)
_ANY_LAYOUT = re.compile(rf"^{TIME}(?:{'|'.join(_AFTER_THE_TIME)})", re.MULTILINE)
# Each sender's own Zoom words these, so one log can mix languages.
_REACTION = re.compile(
    r"(?:Reacted to .+ with|Heeft gereageerd op .+ met|Se ha reaccionado a .+ con|A réagi à .+ avec) [^\sa-z]+"
    r"|Hat auf .+ mit \S+ reagiert|已使用\S{1,20}回应.+|Removed an? \S+ (?:reaction )?from \".+\"",
    re.DOTALL,
)
_REPLY = re.compile(
    r"\A(?:Replying to|Antworten auf|Antwoord verzenden naar|Respondiendo a) [\"“]"
    r"(?:.{0,2000}?[\"”]:?(?=\n)|.{0,2000}?[\"”]:?)",
    re.DOTALL,
)


class ZoomChatReader(Reader[Options]):
    name = "zoom_chat"
    priority = 48

    def recognises(self, file: InputFile) -> bool:
        timed = [line for line in file.text[:5000].split("\n") if _TIMED.match(line)]
        return 2 * len(_ANY_LAYOUT.findall(file.text[:5000].replace("\xa0", " "))) > len(timed) > 0

    def read(self, file: InputFile) -> list[Conversation]:
        check_lines(file.text)
        lines = [line.rstrip() for line in file.text.replace("\xa0", " ").split("\n")]
        timed = [match for line in lines if (match := _TIMED.match(line))]
        saved = 2 * sum(bool(_SAVED.match(match[2])) and ":\t" not in match[2] for match in timed) > len(timed)
        if not saved and not any(":\t" in match[2] for match in timed):
            raise BadInput("this Zoom chat is in a language whose private messages cannot be told from public ones")
        messages: list[tuple[Turn | None, list[str]]] = []
        for number, line in enumerate(lines, 1):
            match = _TIMED.match(line)
            if match and (header := (_saved_header if saved else _cloud_header)(match[2])):
                sender, words = header
                with at(place := f"line {number}"):
                    messages.append((Turn(place, "", sender, read_time(match[1])) if sender else None, [words]))
            elif match and not messages:
                raise BadInput(f"line {number}: cannot tell who sent this message")
            elif messages and not line.startswith("```"):
                messages[-1][1].append(line.strip())
        turns = []
        for turn, parts in messages:
            if turn and not _REACTION.fullmatch(text := "\n".join(parts).strip()):
                turn.text = _REPLY.sub("", text)
                turns.append(turn)
        if not any(turn for turn, _ in messages):
            raise BadInput("no readable turns were found: no message is addressed to everyone")
        if saved:
            from_time_of_day(turns)
        return [conversation(turns)]


def _cloud_header(line: str) -> tuple[str | None, str] | None:
    match = _CLOUD.match(line)
    return (match[1], match[2]) if match else None


def _saved_header(line: str) -> tuple[str | None, str] | None:
    """The sender, or None for a private message, and any words on the same line."""
    match = _SAVED.match(line)
    if not match or ":" not in line:
        return None
    rest = match[1] + " "
    parties, _, words = rest.partition(" : ") if " : " in rest else rest.rpartition(": ")
    if " : " not in rest and words:
        parties, _, words = rest.partition(": ")
    addressed = _RECIPIENT.fullmatch(parties.strip()[:400])
    if not addressed:
        return (parties if words or " : " in rest else None), words
    # Only some versions mark private messages, so whatever is not to everyone counts as private.
    public = _EVERYONE.fullmatch(addressed[2]) and ": " not in addressed[1].partition(")")[2]
    return (addressed[1] if public else None), words
