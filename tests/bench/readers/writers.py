"""One conversation, written in each format."""

import html
import io
import json
import zipfile
from collections.abc import Callable, Iterable
from datetime import UTC, datetime
from email.utils import format_datetime
from typing import Any

import openpyxl

from monitor.tables import write_csv
from tests.plugins.files.support import json_lines, word_file

Talk = list[dict[str, Any]]
MORNING = 1_773_135_000


def clock(seconds: float, mark: str = "") -> str:
    whole = f"{seconds // 3600:02.0f}:{seconds // 60 % 60:02.0f}:{int(seconds % 60):02}"
    return f"{whole}{mark}{int(seconds % 1 * 1000):03}" if mark else whole


def date(said: dict[str, Any]) -> datetime:
    return datetime.fromtimestamp(MORNING + said["start"], UTC)


def lines(layout: str, head: str = "", tail: str = "", mark: str = "") -> Callable[[Talk], str]:
    def fill(said: dict[str, Any]) -> str:
        times = {"start": clock(said["start"], mark), "end": clock(said["end"], mark)}
        return layout.format(**said | times, html=html.escape(said["text"]), date=format_datetime(date(said)))

    return lambda talk: head + "".join(map(fill, talk)) + tail


def whisperx(talk: Talk) -> str:
    def words(said: dict[str, Any]) -> Talk:
        same = {"start": said["start"], "end": said["end"], "score": 0.9, "speaker": said["speaker"]}
        return [{"word": word, **same} for word in said["text"].split()]

    segments = [said | {"words": words(said)} for said in talk]
    return json.dumps({"segments": segments, "word_segments": [word for said in segments for word in said["words"]]})


def discourse(talk: Talk) -> str:
    posts = [
        {"post_number": u["id"], "name": u["speaker"], "cooked": f"<p>{u['text']}</p>", "created_at": str(date(u))}
        for u in talk
    ]
    return json.dumps({"post_stream": {"posts": posts}})


def slack(talk: Talk) -> bytes:
    messages = [{"user": u["speaker"], "text": u["text"], "ts": f"{MORNING + u['start']:.3f}{u['id']}"} for u in talk]
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("general/2026-03-10.json", json.dumps(messages, indent=4))
    return file.getvalue()


def excel(talk: Talk) -> bytes:
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet()
    for row in [talk[0].keys(), *(said.values() for said in talk)]:
        sheet.append(list(row))
    book.save(file := io.BytesIO())
    return file.getvalue()


def each(record: Callable[[dict[str, Any]], object]) -> Callable[[Talk], str]:
    return lambda talk: json_lines(*map(record, talk))


def meet(talk: Talk) -> Iterable[str]:
    for index, said in enumerate(talk):
        if index % 25 == 0:
            yield clock(said["start"])
        yield f"{said['speaker']}: {said['text']}"


WRITERS: dict[str, Callable[[Talk], str | bytes]] = {
    "Events": each(lambda u: u),
    "Zoom VTT": lines("{id}\r\n{start} --> {end}\r\n{speaker}: {text}\r\n\r\n", "WEBVTT\r\n\r\n", mark="."),
    "Teams VTT": lines("a/{id}-0\n{start} --> {end}\n<v {speaker}>{html}</v>\n\n", "WEBVTT\n\n", mark="."),
    "SRT": lines("{id}\n{start} --> {end}\n{speaker}: {text}\n\n", mark=","),
    "SBV": lines("{start},{end}\n{speaker}: {text}\n\n", mark="."),
    "Zoom captions": lines("[{speaker}] {start}\n{text}\n\n"),
    "Zoom chat": lines("{start} From {speaker} to Everyone:\n\t{text}\n"),
    "Otter": lines("{speaker}  {start}  \n{text}\n\n"),
    "Plain": lines("{speaker}: {text}\n"),
    "Meet text": lambda talk: "\n".join(meet(talk)),
    "Meet Word": lambda talk: word_file(meet(talk)),
    "Teams Word": lambda talk: word_file(f"\n{u['speaker']}   {clock(u['start'])}\n{u['text']}" for u in talk),
    "WhisperX": whisperx,
    "Slack": slack,
    "Discourse": discourse,
    "RSS": lines(
        "<item><guid>{id}</guid><author>{speaker}</author><pubDate>{date}</pubDate><link>https://example.org/{id}"
        "</link><description><![CDATA[<p>{html}</p>]]></description></item>\n",
        "<rss><channel>",
        "</channel></rss>",
    ),
    "ConvoKit": each(
        lambda u: {key: u[key] for key in ("id", "speaker", "text")} | {"root": "1", "timestamp": MORNING + u["start"]}
    ),
    "Vexa": each(lambda u: {"type": "transcript", "confirmed": [u | {"segment_id": u["id"]}]}),
    "CSV": write_csv,
    "Excel": excel,
}
