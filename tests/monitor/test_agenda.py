import io

import docx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from monitor.agenda import parse_agenda, parse_item, read_agenda
from monitor.errors import BadInput, TooLarge
from monitor.events import MeetingInfo

PLAN = [("Budget", 10), ("Hiring", 20), ("Other business", None)]


def plan(agenda):
    return [(item.title, item.minutes) for item in map(parse_item, agenda)]


@pytest.mark.parametrize(
    "text",
    [
        "Budget (10 min)\nHiring (20 min)\nOther business",
        "Team agenda\nDate: 3 May\n\nBudget - 10 minutes\n\nHiring, 20 mins\nOther business\n",
        "# Weekly sync\nIn room 4.\n1. **Budget** [10m]\n   - forecast\n   - costs\n2) Hiring 20'\n3. Other business",
        "# Sync\n## Budget (10 min)\n- forecast\n- costs\n## Hiring (20 min)\n## Other business",
        "## Attendees\n- Ana\n- Ben\n"
        "## Agenda\n- [ ] 10 min: Budget\n- [x] 20 min – Hiring\n- Other business\n## Notes\n- x",
        "AGENDA\n9:00 Budget\n9:10 Hiring\n9:30 Other business",
        "• 12:50–1:00 Budget\n• Hiring (1.00 pm to 1.20 pm)\n• Other business",
        "| # | Topic | Minutes |\n|---|---|---|\n| 1 | Budget | 10 |\n| 2 | Hiring | 20 |\n| 3 | Other business | |",
        "Plan\nItem;Duration\nBudget;10\n;\nHiring;20\nOther business;",
    ],
)
def test_agendas_as_people_write_them(text):
    for data in (text.encode(), text.replace("\n", "\r\n").encode("utf-16")):
        assert plan(read_agenda(data)) == PLAN


@pytest.mark.parametrize(
    ("line", "title", "minutes"),
    [
        ("Roadmap (1h 30m)", "Roadmap", 90),
        ("Roadmap (1,5 hours)", "Roadmap", 90),
        ("Roadmap (Ana, 5 min)", "Roadmap (Ana)", 5),
        ("24 hours support", "24 hours support", None),
        ("Raise 5m", "Raise 5m", None),
        ("Minutes of the last meeting", "Minutes of the last meeting", None),
    ],
)
def test_only_a_planned_length_is_taken_from_a_title(line, title, minutes):
    assert plan([line]) == [(title, minutes)]


def test_a_table_keeps_quoted_cells_owners_and_notes():
    table = b'Time,Topic,Owner,Notes\n9:00,"Hiring, onboarding",Ben,two roles\n9:20,Budget,,\n'
    assert read_agenda(table) == ["Hiring, onboarding (Ben) (20 min)\ntwo roles", "Budget"]


@pytest.mark.parametrize(("length", "minutes"), [("1.0E+01", 10), ("7,500", 7.5), ("7,5", 7.5), ("1 h", 60)])
def test_a_tables_lengths_as_spreadsheets_save_them(length, minutes):
    items = read_agenda(f"Topic;Minutes\nBudget;{length}\nHiring;2,5\n".encode())
    assert plan(items) == [("Budget", minutes), ("Hiring", 2.5)]


def test_a_word_file_gives_items_with_their_notes():
    document, file = docx.Document(), io.BytesIO()
    document.add_heading("Weekly sync", 0)
    for text, style in [("Budget (10 min)", "List Number"), ("forecast", "List Bullet 2"), ("Hiring", "List Number")]:
        document.add_paragraph(text, style)
    document.save(file)
    assert read_agenda(file.getvalue()) == ["Budget (10 min)\nforecast", "Hiring"]


def test_the_event_takes_a_list_or_a_text():
    assert MeetingInfo(agenda=["1. As typed", " ", "B"]).agenda == ["1. As typed", "B"]
    assert MeetingInfo(agenda="1. A\n2. B").agenda == ["A", "B"]


def test_an_empty_or_oversized_agenda_is_refused():
    for data in (b"Agenda\n\n", b"Topic,Minutes\n,10\n", b"Topic,Minutes\n", b"Topic;Minutes;Owner"):
        with pytest.raises(BadInput, match="no items"):
            read_agenda(data)
    with pytest.raises(BadInput, match="topic"):
        read_agenda(b"Minutes,Owner\n10,Ana\n")
    with pytest.raises(TooLarge, match="anchor"):
        parse_agenda("item\n" * 101)


@given(st.lists(st.sampled_from([*"#-|1.:( )\n\t,;h", "min", "9:30", "Topic", "Time", "Agenda", "word"])).map("".join))
def test_any_text_gives_items_that_have_titles(text):
    assert all(parse_item(item).title for item in parse_agenda(text))
