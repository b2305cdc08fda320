from monitor.analyzers.notes import Notes
from monitor.testing import AnalyzerContract

NOTE = {"type": "note", "text": "Slow down a little"}


class TestContract(AnalyzerContract):
    analyzer = Notes
    own_events = (NOTE,)


def test_a_note_reaches_the_coach_and_no_other_link(server, meeting_id):
    server.send(meeting_id, [{"type": "meeting", "kind": "coaching"}, {"text": "Hello"}, NOTE])
    for role in ("coach", "view", "contribute", "vote"):
        token = server.link(meeting_id, role)
        with server.socket(meeting_id, token=token) as socket:
            assert (NOTE["text"] in socket.recv()) == (role == "coach")
        assert (NOTE["text"] in str(server.result(meeting_id, token))) == (role == "coach")
        assert server.post(meeting_id, NOTE, token).status_code == 403
