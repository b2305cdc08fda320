"""A local forum that answers as Discourse does."""

import hmac
import json
import re
from datetime import UTC, datetime, timedelta
from itertools import count

from tests.plugins.network import WebServer

PAGE_POSTS, PAGE_TOPICS = 20, 30
NOT_FOUND = (404, {"errors": ["Not found"], "error_type": "not_found"}, {})
SECRET = "a long webhook secret"


class Forum(WebServer):
    def __init__(self):
        super().__init__()
        self.topics, self.key, self.has_streams = {}, None, True
        self._ticks = count(1)

    def meeting(self, topic):
        return f"{self.host.replace(':', '-')}-t{topic}"

    def start(self, topic, *texts, title="Bread"):
        self.topics[topic] = {"title": title, "posts": {}, "highest": 0}
        return [self.reply(topic, text) for text in texts]

    def reply(self, topic, text, **fields):
        now, about = self._now(), self.topics[topic]
        number = about["highest"] + 1
        post = {"id": 1000 * topic + number, "topic_id": topic, "post_number": number, "post_type": 1, "version": 1}
        post |= {"username": f"user{number % 3}", "name": None, "cooked": f"<p>{text}</p>", "hidden": False}
        post |= {"created_at": now, "updated_at": now, **fields}
        about.update(posts=about["posts"] | {number: post}, highest=number, bumped_at=now)
        return dict(post)

    def edit(self, topic, number, text=None, **fields):
        post = self.topics[topic]["posts"][number]
        post |= fields | ({"cooked": f"<p>{text}</p>", "updated_at": self._now()} if text else {})
        return dict(post)

    def delete(self, topic, number):
        return self.topics[topic]["posts"].pop(number)

    async def webhook(self, monitor, event, payload, secret=SECRET):
        kind = event.partition("_")[0]
        body = json.dumps({kind: {"topic_title": "Bread", **payload} if kind == "post" else payload}).encode()
        headers = {
            "Authorization": "",
            "X-Discourse-Instance": self.url,
            "X-Discourse-Event-Id": str(next(self._ticks)),
            "X-Discourse-Event": event,
            "X-Discourse-Event-Signature": f"sha256={hmac.digest(secret.encode(), body, 'sha256').hex()}",
        }
        return (await monitor.http.post("/hooks/discourse", content=body, headers=headers)).status_code

    def answer(self, request):
        assert request.method == "GET"
        if self.key and (request.headers["Api-Key"], request.headers["Api-Username"]) != (self.key, "system"):
            return 403, {"errors": ["You need to be logged in"], "error_type": "not_logged_in"}, {}
        if request.path in ("/c/baking/5/l/latest.json", "/latest.json"):
            return 200, {"topic_list": self._listing(int(request.query["page"][0]))}, {}
        found = re.fullmatch(r"/t/(\d+)(/posts)?\.json", request.path)
        if not found or not (topic := self.topics.get(int(found[1]))):
            return NOT_FOUND
        posts = [post for _, post in sorted(topic["posts"].copy().items())]
        if not found[2]:
            stream = {"stream": [post["id"] for post in posts]} if self.has_streams else {"isMegaTopic": True}
            return 200, {"title": topic["title"], "post_stream": {"posts": posts[:PAGE_POSTS], **stream}}, {}
        if ids := request.query.get("post_ids[]"):
            posts = [post for post in posts if str(post["id"]) in ids]
        else:
            posts = [post for post in posts if post["post_number"] > int(request.query["post_number"][0])]
        return 200, {"post_stream": {"posts": posts[:PAGE_POSTS]}}, {}

    def _listing(self, page):
        rows = [
            {"id": id, "bumped_at": topic["bumped_at"], "posts_count": len(topic["posts"]), "pinned": id == 1}
            for id, topic in self.topics.copy().items()
            if topic["posts"]
        ]
        rows.sort(key=lambda row: (row["pinned"], row["bumped_at"]), reverse=True)
        rows = rows[page * PAGE_TOPICS :][:PAGE_TOPICS]
        return {"topics": rows, **({"more_topics_url": f"/latest?page={page + 1}"} if len(rows) == PAGE_TOPICS else {})}

    def _now(self):
        return (datetime(2026, 3, 10, tzinfo=UTC) + timedelta(minutes=next(self._ticks))).isoformat()
