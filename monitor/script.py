"""A script as users write it."""

from pydantic import BaseModel

from monitor.documents import document_text


class Step(BaseModel):
    id: str
    text: str


class Script(BaseModel):
    speaker: str | None = None
    steps: list[Step]


def read_script(data: bytes) -> Script:
    return Script.model_validate_json(document_text(data))
