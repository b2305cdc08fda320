import csv
import io
from html.parser import HTMLParser

import pytest
from hypothesis import given
from hypothesis import strategies as st

from monitor import Meeting, Settings
from monitor.errors import Conflict
from monitor.reading import read_file
from monitor.report.document import report_html
from monitor.report.exports import alerts_csv, transcript_csv, transcript_vtt
from tests.calls import FORBIDDEN, MARKUP, call
from tests.support import DEMO, run

TRICKY = st.lists(st.sampled_from(["a", " ", "\n\n", "-->", "<b>", "&amp;", "=", "@", '"', ",", "é"]), min_size=1).map(
    "".join
)


def result_of(events):
    meeting = Meeting(settings=Settings(model="none"))
    meeting.feed_all([*events, {"type": "end"}])
    return meeting.result("source")


def rows_of(text):
    return list(csv.DictReader(io.StringIO(text.removeprefix("\ufeff"))))


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.text = set(), ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags |= {tag, *(name for name, _ in attributes)}

    def handle_data(self, data):
        self.text += data


@given(st.lists(st.tuples(TRICKY, TRICKY, st.none() | st.floats(0, 9)), min_size=1, max_size=4))
def test_every_utterance_is_one_cue_and_one_row_that_is_no_formula(said):
    events = [
        {"speaker": speaker, "text": f"{text}x", "start": n, "end": None if length is None else n + length, "=own": [1]}
        for n, (speaker, text, length) in enumerate(said)
    ]
    result = result_of(events)
    _, *cues = transcript_vtt(result).split("\n\n")
    assert [cue.count("-->") for cue in cues] == [1] * len(said)
    assert all(cue[:12] < cue[17:29] and "<b>" not in cue for cue in cues)
    rows = rows_of(transcript_csv(result))
    assert len(rows) == len(said)
    assert not [cell for row in rows for cell in (*row, *row.values()) if cell.lstrip(" ").startswith(("=", "@"))]


def test_the_exports_can_be_read_back(tmp_path):
    said = [("Ana María", "Is 1 < 2 & 3 > 2?", 3599.9996, 3601.5), ("Bo", "Yes --> always.", 3610, 3612)]
    result = result_of([dict(zip(("speaker", "text", "start", "end"), row, strict=True)) for row in said])
    for write in (transcript_vtt, transcript_csv):
        (path := tmp_path / write.__name__).write_text(write(result), encoding="utf-8")
        read = read_file(path)[0].utterances
        assert [(row.speaker, row.text) for row in read] == [row[:2] for row in said]
        assert [row.start for row in read] == pytest.approx([3600, 3610], abs=0.001)


def test_captions_need_times_and_empty_tables_have_a_header():
    with pytest.raises(Conflict, match="no times"):
        transcript_vtt(result_of([{"text": "hello"}]))
    assert alerts_csv(result_of([])).startswith("\ufeffid,kind,")
    assert "Transcript" in Page(report_html([result_of([])])).text


def test_markup_stays_text_in_the_report():
    info, *said = call(MARKUP, f"{FORBIDDEN} {MARKUP}", title=MARKUP, group=MARKUP, agenda=[MARKUP])
    info["script"]["steps"][0]["title"] = MARKUP
    other = {"speaker": MARKUP, "text": "hello", "start": 30, "url": 'https://example.org/"onclick="x'}
    page = Page(report_html([result_of([info, *said, other])]))
    assert not page.tags & {"img", "script", "onerror", "onclick", "src", "link"}
    assert page.text.count(MARKUP) >= 9


def test_analyze_writes_one_report_on_all_files_and_overwrites_no_transcript(tmp_path):
    files, report = sorted(DEMO.glob("*.jsonl")), tmp_path / "report.html"
    run("analyze", *files, "--html", report)
    text = Page(report.read_text(encoding="utf-8")).text
    for words in ("Mobile app launch planning", "My sourdough starter", "✗ Skipped", "On topic", "Return to"):
        assert words in text
    (transcript := tmp_path / "a.txt").write_text("Ana: hello")
    assert "must end in .html" in run("analyze", "--html", transcript, files[0], check=False).stderr
    assert transcript.read_text() == "Ana: hello"
