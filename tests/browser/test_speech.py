import tempfile
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.plugins.speech.support import BUDGET, MAN, WOMAN, Pulse, listening, save, silence, spoken
from tests.support import Server

_FOLDER = tempfile.TemporaryDirectory()
MICROPHONE = Path(_FOLDER.name, "microphone.wav")
CHROMIUM_FLAGS = ["--use-fake-device-for-media-stream", f"--use-file-for-fake-audio-capture={MICROPHONE}"]

AGENDA = "Budget for next year; Hiring plan for the sales team"
ON_TOPIC = [
    BUDGET,
    "The budget has room for hiring two more people in the sales team.",
    "Then the hiring plan should start with a sales manager next year.",
]
OFF_TOPIC = [
    "By the way, did you watch the football game on Saturday night?",
    "No, I went camping at the lake with my kids and our dog.",
    "Oh I love camping, and my wife and I go fishing every summer.",
    "We cooked pizza on the fire and had ice cream for dinner.",
    "My favorite food is chocolate cake, and my mom bakes it for my birthday.",
    "Do you have any pets? My cat sleeps on the couch all day long.",
    "I have two dogs, and they love to swim at the beach on vacation.",
    "I like to listen to country music and play my guitar in the garden.",
    "My sister plays the piano, and she loves to watch old movies.",
    "Last winter we went skiing in the mountains with my grandparents.",
]
BREAK_AUDIO = """() => {
  const open = navigator.mediaDevices.getUserMedia.bind(navigator.mediaDevices);
  navigator.mediaDevices.getUserMedia = async (wanted) => (window.media = await open(wanted));
  AudioWorklet.prototype.addModule = () => Promise.reject(new Error("It did not load."));
}"""


@pytest.fixture(scope="module", autouse=True)
def microphone():
    with _FOLDER:
        yield save(MICROPHONE, spoken(BUDGET))


def test_a_meeting_spoken_into_a_device_gives_a_transcript_and_a_drift_alert(open_page, tmp_path):
    talk = [spoken(text, (MAN, WOMAN)[turn % 2]) for turn, text in enumerate(ON_TOPIC + OFF_TOPIC)]
    with Pulse() as pulse, listening(tmp_path, "--shared", "pulse", "--agenda", AGENDA, env=pulse.env) as listener:
        page = open_page(listener.link)
        expect(page.get_by_role("region", name="Microphones")).to_contain_text("Listening")
        pulse.play(b"".join(talk))
        transcript = page.get_by_role("region", name="Transcript")
        for text in ("budget for next year", "in the mountains", "Speaker 1", "Speaker 2"):
            expect(transcript).to_contain_text(text)
        expect(page.get_by_role("region", name="Alerts")).to_contain_text("moved away from the agenda")


def test_a_participant_speaks_through_a_link_across_a_restart_until_the_meeting_ends(open_page, tmp_path):
    with Server(tmp_path) as server:
        server.send("m", {"type": "meeting", "title": "Planning"})
        dashboard = open_page(server.page_url(meeting="m"))
        link = server.link("m", "contribute", "<b>Ana</b>")
        page = open_page(server.page_url(token=link), permissions=["microphone"])
        expect(page.get_by_text("You speak as <b>Ana</b>.")).to_be_visible()
        expect(page.get_by_text("The sound is not saved.")).to_be_visible()
        page.get_by_role("button", name="Turn the microphone on").click()
        expect(page.get_by_role("meter")).to_be_visible()
        expect(dashboard.get_by_role("meter", name="Level of <b>Ana</b>")).to_be_visible()
        transcript = dashboard.get_by_role("region", name="Transcript")
        expect(transcript).to_contain_text("for next year")
        expect(transcript).to_contain_text("<b>Ana</b>")
        dashboard.close()

        server.stop(kill=True)
        expect(page.get_by_text("The connection is lost")).to_be_visible()
        server.start()
        expect(page.get_by_text("The connection is back")).to_be_visible()
        expect(page.get_by_role("meter")).to_be_visible()

        server.send("m", {"type": "end"})
        expect(page.get_by_text("The meeting has ended")).to_be_visible()
        expect(page.get_by_role("button", name="Turn the microphone off")).to_have_count(0)


def test_a_refused_microphone_says_what_to_do(open_page, server, meeting_id):
    server.send(meeting_id, {"type": "meeting"})
    page = open_page(server.page_url(meeting=meeting_id, page="speak"), permissions=[])
    page.get_by_role("button", name="Turn the microphone on").click()
    expect(page.get_by_text("Allow it beside the address bar")).to_be_visible()


def test_a_microphone_that_fails_to_start_is_let_go(open_page, server, meeting_id):
    server.send(meeting_id, {"type": "meeting"})
    page = open_page(server.page_url(meeting=meeting_id, page="speak"), permissions=["microphone"])
    page.evaluate(BREAK_AUDIO)
    page.get_by_role("button", name="Turn the microphone on").click()
    expect(page.get_by_text("The microphone could not be started")).to_be_visible()
    assert page.evaluate("media.active") is False


def test_a_recording_is_uploaded_and_another_page_shows_its_progress(open_page, server, meeting_id, tmp_path):
    def relay_until_the_upload(socket):
        """Keeps the other page where it is while the recording is read, however fast that is."""
        passes = lambda message: '"after":0,' in message or '"stage":"reading"' in message  # noqa: E731
        socket.connect_to_server().on_message(lambda message: passes(message) and socket.send(message))

    seq = server.send(meeting_id, {"type": "meeting", "agenda": AGENDA.split("; ")})["seq"]
    page, other = open_page(server.page_url(meeting=meeting_id)), open_page(f"{server.url}/healthz")
    other.route_web_socket("**/ws/**", relay_until_the_upload)
    other.route("**/pulse", lambda route: route.fulfill(json={"seq": seq, "waiting": 0}))
    other.goto(server.page_url(meeting=meeting_id))
    expect(other.get_by_role("region", name="Sources")).to_be_visible()

    talk = silence(1) + spoken(BUDGET) + spoken(OFF_TOPIC[0], WOMAN)
    page.get_by_label("Upload a file").set_input_files(save(tmp_path / "Call.m4a", talk, "aac", 48_000, "stereo"))
    expect(other.get_by_text("Reading the file")).to_be_visible()
    expect(other.get_by_role("region", name="Sources")).to_be_hidden()
    expect(page.locator(".turns li p")).to_contain_text(["budget for next year", "on Saturday night"])
    expect(page.get_by_role("status").first).to_have_text("Ended")
    expect(page.get_by_role("heading", level=1)).to_have_text("Call.m4a")
    expect(page.get_by_text(" the file")).to_be_hidden()


def test_a_silent_recording_says_so_and_another_can_be_chosen(open_page, server, meeting_id, tmp_path):
    server.send(meeting_id, {"type": "meeting"})
    page = open_page(server.page_url(meeting=meeting_id))
    page.get_by_label("Upload a file").set_input_files(save(tmp_path / "quiet.wav", silence(2)))
    expect(page.get_by_text("quiet.wav: no speech was heard in the recording")).to_be_visible()
    expect(page.get_by_text("Upload a file")).to_be_visible()
