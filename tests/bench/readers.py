"""How long each reader takes over a ten-hour transcript, made of real meetings laid end to end.

python -m tests.bench.readers --data PATH
"""

import argparse
import gzip
import html
import io
import json
import time
import zipfile
from collections.abc import Callable, Iterable
from datetime import UTC, datetime
from email.utils import format_datetime
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import openpyxl

from monitor.reading import read_file
from monitor.tables import write_csv
from tests.plugins.files.support import json_lines, word_file

Talk = list[dict[str, Any]]
MORNING = 1_773_135_000


def talk_of(hours: float, data: Path) -> Talk:
    talk: Talk = []
    for path in cycle(sorted((data / "meetings" / "icsi").glob("*.jsonl.gz"))):
        shift = talk[-1]["end"] if talk else 0
        for said in map(json.loads, gzip.decompress(path.read_bytes()).splitlines()):
            start, end = round(said["start"] + shift, 3), round(said["end"] + shift, 3)
            if start > hours * 3600:
                return talk
            name = f"Person {said['speaker'].upper()}"
            talk.append({"id": str(len(talk) + 1), "speaker": name, "text": said["text"], "start": start, "end": end})
    raise SystemExit(f"{data} has no meetings/icsi")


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


def measure(content: str | bytes) -> tuple[float, int]:
    """The best processor time of three, and the words that were read."""
    with TemporaryDirectory() as folder:
        path = Path(folder, "transcript")
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        seconds = []
        for _ in range(3):
            began = time.process_time()
            words = sum(len(utterance.text.split()) for utterance in read_file(path)[0].utterances)
            seconds.append(time.process_time() - began)
    return min(seconds), words


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    data = parser.parse_args().data
    short, long = talk_of(1, data), talk_of(10, data)
    words = sum(len(said["text"].split()) for said in long)
    print(f"{len(short):,} and {len(long):,} utterances; {words:,} words in the longer\n")
    print("| Format | 1 hour, s | 10 hours, s | Words read |\n|---|---|---|---|")
    for name, write in WRITERS.items():
        (one, _), (ten, found) = measure(write(short)), measure(write(long))
        print(f"| {name} | {one:.2f} | {ten:.2f} | {found / words:.2%} |", flush=True)


if __name__ == "__main__":
    main()
