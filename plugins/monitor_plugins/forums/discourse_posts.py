"""Discourse's posts, from its API, its webhooks or a saved topic, as events."""

from datetime import UTC, datetime

from pydantic import BaseModel, ConfigDict, ValidationError

from monitor.errors import BadInput, explain
from monitor.events import MAX_ANCHOR_CHARACTERS, MAX_TEXT_CHARACTERS, Delete, MeetingInfo, Utterance
from monitor_plugins.forums.html_text import own_words

REGULAR = 1  # 2 is a moderator's action, 3 a small action and 4 a staff whisper


class _Post(BaseModel):
    model_config = ConfigDict(defer_build=True)

    post_number: int
    post_type: int = REGULAR
    topic_id: int | None = None
    name: str | None = None
    username: str | None = None
    cooked: str | None
    created_at: datetime | None = None
    updated_at: datetime | None = None
    version: int = 1
    reply_to_post_number: int | None = None
    hidden: bool | None = None
    deleted_at: str | None = None
    user_deleted: bool | None = None


def post_event(value: object, site: str | None = None) -> Utterance | Delete | None:
    """A post's words, a `Delete` if it is deleted or hidden, or None for whispers, actions and wordless posts.

    The id is the post's number in its topic, which is what replies and links use. `site` is the forum's address.
    """
    try:
        post = _Post.model_validate(value)
        if post.post_type != REGULAR:
            return None
        if post.deleted_at or post.user_deleted or post.hidden:
            return Delete(id=str(post.post_number))
        if not (text := own_words(post.cooked or "")):
            return None
        return Utterance(
            id=str(post.post_number),
            speaker=(post.name or "").strip() or post.username,
            text=text[:MAX_TEXT_CHARACTERS],
            start=post.created_at,
            reply_to=str(post.reply_to_post_number) if post.reply_to_post_number else None,
            url=f"{site.rstrip('/')}/t/{post.topic_id}/{post.post_number}" if site and post.topic_id else None,
            # An edit within the grace period moves `updated_at` but not `version`.
            revision=post.version + (_milliseconds(post.updated_at) if post.updated_at else 0),
        )
    except ValidationError as error:
        raise BadInput(explain(error)) from error


def _milliseconds(time: datetime) -> int:
    return int(time.replace(tzinfo=time.tzinfo or UTC).timestamp() * 1000)


def thread_info(title: str | None, opening: str | None, url: str | None = None) -> MeetingInfo:
    """A forum thread, anchored on its title and the words of its opening post."""
    anchor = "\n".join(filter(None, [title, opening]))[:MAX_ANCHOR_CHARACTERS] or None
    try:
        return MeetingInfo(kind="forum", title=title and title[:1000], anchor=anchor, url=url)
    except ValidationError as error:
        raise BadInput(explain(error)) from error
