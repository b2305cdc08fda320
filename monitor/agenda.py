"""An agenda as users write it."""

from monitor.documents import document_text

Agenda = list[str]


def read_agenda(data: bytes) -> Agenda:
    return [line.strip() for line in document_text(data).splitlines() if line.strip()]
