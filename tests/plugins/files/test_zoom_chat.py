import pytest

from monitor.errors import BadInput
from tests.plugins.files.support import said, starts

CURRENT = "09:30:00 From Ana to Everyone:\n\tHello\n{}\n09:30:09 From Cy to Everyone:\n\tBye\n"
OLDER = "09:30:00\t From  Ana : Hello\n{}\n09:30:09\t From  Cy : Bye\n"


@pytest.mark.parametrize(
    "text",
    [
        CURRENT.format("09:30:05 From Bo to Ana(Direct Message):\n\tsecret\n\tmore secret"),
        CURRENT.format("09:30:05 From Bo to Ana (direct message):\n\t09:30:06 From Bo to Everyone:\n\tsecret"),
        CURRENT.format("09:30:05 From  Bo  to  Ana:\n\tsecret"),
        CURRENT.format("09:30:05 From Team: Bo to Ana:\n\tsecret"),
        CURRENT.format("09:30:05 From Bo to Hosts and panelists:\n\tsecret"),
        CURRENT.format("09:30:05 From Bo to Ana: secret, not to Everyone:"),
        CURRENT.format("09:30:05 From Bo privately Ana:\n\tsecret"),
        CURRENT.format('09:30:05 From Bo to Everyone:\n\tRemoved a 👍 reaction from "Hello"'),
        CURRENT.format('09:30:05 From Bo to Everyone:\n\tReacted to Hello with "👍"'),
        CURRENT.format('09:30:05 From Bo to Everyone:\n\tHat auf "Hello" mit 👍 reagiert'),
        CURRENT.format("").replace("Bye", f'Replying to "{"a long " * 20}"quoted" line\n\tand another"\n\t\n\tBye'),
        "```\n" + OLDER.format("").replace("From", "FROM") + "```\n",
        OLDER.format("09:30:05\t From Bo to Ana (Privately) : secret\nmore secret"),
        OLDER.format("09:30:05\t From Bo  To  Ana(privately) : secret : to Everyone:"),
        OLDER.format("09:30:05\t From  Bo  to  Ana : secret"),
        "09:30:00 Von Ana an Alle:\n\tHello\n09:30:05 Von Bo an Ana:\n\tsecret\n09:30:09 Von Cy an Alle:\n\tBye",
        "2026-03-10 09:30:00 From Ana to Everyone:\n\tHello\n\n2026-03-10 09:30:09 From Cy to Everyone:\n\tBye",
        "23:59:55 From Ana to Everyone : Hello\n00:00:04 From Cy to Everyone: Bye",
    ],
)
def test_only_messages_to_everyone_are_read(text: str) -> None:
    assert (said(text), starts(text)) == ([("Ana", "Hello"), ("Cy", "Bye")], [0, 9])


def test_cloud_chat_keeps_its_offsets_and_continuation_lines() -> None:
    text = "01:21:14\tDe Vries:\tTo order:\r\nlamps\r\n10:30 at the latest\r\n01:21:20\tBo:\tOK\r\n"
    assert said(text) == [("De Vries", "To order: lamps 10:30 at the latest"), ("Bo", "OK")]
    assert starts(text) == [4874, 4880]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("09:30:00 From Bo to Ana(Direct Message):\n\tsecret\n", "no message is addressed to everyone"),
        ("09:30:00 送信者 Bo 宛先 Ana:\n\tsecret\n", "private messages cannot be told"),
        ("09:30:00\t 发件人 Bo 对 Ana(私信) : secret\n", "private messages cannot be told"),
    ],
)
def test_errors(text: str, message: str) -> None:
    with pytest.raises(BadInput, match=message):
        said(text)
