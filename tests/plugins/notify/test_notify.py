import asyncio
import base64
import json
import re
from email import message_from_bytes, policy

import pytest
from hypothesis import given
from hypothesis import strategies as st
from standardwebhooks import Webhook, WebhookVerificationError

from monitor.errors import BadInput
from monitor_plugins.notify.wording import harmless
from tests.plugins.network import WebServer, monitor_in, until

SECRET = "whsec_" + base64.b64encode(b"k" * 32).decode()
HOSTILE = "@everyone <!channel> <@U1> <at>Ana</at> [here](http://a.example) *b* `c` &lt;d&gt; :bomb: a.example\n/kick"


@pytest.fixture
def receiver():
    with WebServer() as server:
        yield server


def hook(receiver, **more):
    return {"url": f"{receiver.url}/secret-path", "secret": SECRET, **more}


async def flag(monitor, *texts, meeting="m1"):
    await monitor.gateway.submit(meeting, [{"text": f"flag {text}"} for text in texts])


def messages(receiver):
    return [json.loads(request.body)["data"]["alert"]["message"] for request in receiver.requests]


async def test_a_webhook_passes_the_standard_librarys_check(tmp_path, receiver):
    settings = {"webhooks": [hook(receiver)], "dashboard_url": "https://monitor.example/#token=admin"}
    post = {"text": "flag drift warning Astray – ü", "url": "https://forum.example/t/1/2"}
    async with monitor_in(tmp_path, notify=settings) as monitor:
        await monitor.gateway.submit("m1", [{"type": "meeting", "title": "Budget"}, post])
        (request,) = await until(lambda: receiver.requests)

    data = Webhook(SECRET).verify(request.body, dict(request.headers))["data"]
    assert (data["meeting"], data["title"], data["dashboard"]) == (
        "m1",
        "Budget",
        "https://monitor.example/#meeting=m1",
    )
    assert (data["alert"]["message"], data["alert"]["url"]) == ("Astray – ü", post["url"])
    with pytest.raises(WebhookVerificationError):
        Webhook(SECRET).verify(request.body + b" ", dict(request.headers))


async def test_alerts_are_filtered_by_kind_and_severity(tmp_path, receiver):
    async with monitor_in(tmp_path, notify={"webhooks": [hook(receiver, kinds=["drift"])]}) as monitor:
        await flag(monitor, "drift info A", "overload critical B", "drift warning C", "drift critical D")
        assert await until(lambda: messages(receiver), lambda seen: "D" in seen) == ["C", "D"]


async def test_failures_are_retried_in_order_under_one_id(tmp_path, receiver, caplog):
    with WebServer() as elsewhere:
        receiver.script = [(429, b"", {"Retry-After": 1}), (None, b"", {}), (307, b"", {"Location": elsewhere.url})]
        async with monitor_in(tmp_path, notify={"webhooks": [hook(receiver)]}) as monitor:
            await flag(monitor, "drift warning A", "drift warning B")
            assert await until(lambda: messages(receiver), lambda seen: "B" in seen) == ["A", "A", "A", "A", "B"]
            assert (await monitor.status("notify"))["status"] == "ok"
    assert "webhook 1: it answered with status 429" in caplog.text and "secret-path" not in caplog.text
    assert not elsewhere.requests
    assert receiver.requests[1].time - receiver.requests[0].time >= 1
    assert len({request.headers["webhook-id"] for request in receiver.requests}) == 2


async def test_an_alert_that_is_refused_for_good_does_not_block_the_next(tmp_path, receiver):
    receiver.script = [(400, b"", {})]
    async with monitor_in(tmp_path, notify={"webhooks": [hook(receiver)]}) as monitor:
        await flag(monitor, "drift warning A")
        await monitor.problem("notify", "alert 1 of m1 is dropped")
        await flag(monitor, "drift warning B")
        await until(lambda: messages(receiver) == ["A", "B"])


async def test_deliveries_survive_a_restart_and_a_dead_receiver_holds_up_nothing(tmp_path, receiver):
    async with monitor_in(tmp_path) as monitor:
        await flag(monitor, "drift warning Before any receiver was set")
    with WebServer() as healthy:
        settings = {"webhooks": [hook(receiver), hook(healthy)]}
        receiver.script = [(503, b"", {"Retry-After": 3600})]
        async with monitor_in(tmp_path, notify=settings) as monitor:
            await flag(monitor, "drift warning A")
            await monitor.problem("notify", "503")
            await monitor.gateway.submit("m1", [{"id": "gone", "text": "flag drift warning Withdrawn"}])
            await until(lambda: len(healthy.requests) == 2)
            await monitor.gateway.submit("m1", [{"type": "delete", "id": "gone"}])
            await flag(monitor, "drift warning B")
            await until(lambda: len(healthy.requests) == 3)
        async with monitor_in(tmp_path, notify=settings):
            assert await until(lambda: messages(receiver), lambda seen: "B" in seen) == ["A", "A", "B"]
    assert messages(healthy).count("A") == 1
    assert receiver.requests[0].headers["webhook-id"] == receiver.requests[1].headers["webhook-id"]


async def test_chat_is_retried_and_a_posts_words_cannot_ping_or_format(tmp_path, receiver):
    receiver.script = [(500, b"", {})]
    post = {"text": f"flag drift warning {HOSTILE}", "url": "https://forum.example/t/1/2?<!here> @all"}
    async with monitor_in(tmp_path, notify={"apprise": [{"url": f"mmost://{receiver.host}/token"}]}) as monitor:
        await monitor.gateway.submit("m1", [{"type": "meeting", "title": HOSTILE}, post])
        await until(lambda: len(receiver.requests) == 2)

    text = json.loads(receiver.requests[1].body)["text"].replace("\\", "")
    assert "everyone" in text and "Post: https://forum.example/t/1/2?" in text
    assert not re.search(r"[@<>\[\]*`]|&lt;|:bomb|a\.example|^/", text, re.MULTILINE)


async def test_an_alert_arrives_as_e_mail(tmp_path):
    mails = []

    async def speak_smtp(reader, writer):
        writer.write(b"220 ready\r\n")
        while (line := (await reader.readline()).upper()) and not line.startswith(b"QUIT"):
            if line.startswith(b"DATA"):
                writer.write(b"354 go on\r\n")
                mails.append(message_from_bytes(await reader.readuntil(b"\r\n.\r\n"), policy=policy.default))
            writer.write(b"250 ok\r\n")
        writer.write(b"221 bye\r\n")
        writer.close()

    async with await asyncio.start_server(speak_smtp, "127.0.0.1", 0) as smtp:
        url = f"mailto://127.0.0.1:{smtp.sockets[0].getsockname()[1]}?from=monitor@a.example&to=lead@a.example"
        async with monitor_in(tmp_path, notify={"apprise": [{"url": url}]}) as monitor:
            await monitor.gateway.submit("m1", [{"type": "meeting", "title": "Budget\r\nBcc: x@a.example"}])
            await flag(monitor, "drift warning Astray <b>now</b>")
            (mail,) = await until(lambda: mails)
    assert mail["subject"].startswith("Alert (drift): Budget") and "bcc" not in mail
    assert "Astray" in (body := mail.get_body().get_content()) and "<b>" not in body


@given(st.text() | st.text("@<>&#*_[]():/. \nab1\u200b\u202e"))
def test_no_text_keeps_a_character_that_a_chat_service_acts_on(text):
    assert not re.search(r"[@<>&#*_~`|\[\]\\\n\r\u202e]|://|\w\.[a-z]{2}", harmless(text))


def test_ordinary_sentences_stay_as_they_are():
    sentence = "Off “Budget” since 12:30 (2.5 min): Ana's turn, 40% of it. Go back?"
    assert harmless(sentence) == sentence


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"webhooks": [{"url": "http://127.0.0.1/hush"}]}, "webhooks.0.secret: Field required"),
        ({"webhooks": [{"url": "http://127.0.0.1/hush", "secret": "hush"}]}, "openssl rand"),
        ({"apprise": [{"url": "nonsense://hush"}]}, "Apprise does not understand"),
    ],
)
async def test_bad_settings_are_named_without_their_secrets(tmp_path, caplog, settings, words):
    with pytest.raises(BadInput, match=words) as refusal:
        async with monitor_in(tmp_path, notify=settings):
            pass
    assert "hush" not in str(refusal.value) + caplog.text
