"""The manual's examples. Shell commands and the programs of client.md and plugins.md run in tests of their own."""

import json
import re
import shlex
import tomllib

import pytest
from typer.main import get_command

from monitor import Meeting, Settings, registry
from monitor.cli import build_app
from monitor.script import read_script
from tests.project.manual import PAGES, ROOT, blocks


def examples(*languages, starting=""):
    found = [(page, code) for page in PAGES for code in blocks(page, *languages)]
    return [pytest.param(code, id=page) for page, code in found if re.match(starting, code)]


@pytest.mark.parametrize("code", examples("python", starting="from monitor import Meeting"))
def test_python_examples_run(code, capsys):
    exec(code, {})
    assert capsys.readouterr().out


@pytest.mark.parametrize("code", examples("json", "jsonl", starting=r'\{"type": "meeting"'))
def test_event_examples_are_taken(code):
    update = Meeting(settings=Settings(model="none")).feed_all(map(json.loads, code.splitlines()))
    assert update.meeting


@pytest.mark.parametrize("code", examples("toml", starting=r"(?!\[build-system)"))
def test_settings_examples_name_real_settings(code):
    settings = Settings.model_validate(tomllib.loads(code))
    for group in ("analyzers", "readers", "sources", "sinks"):
        for name, plugin in registry.load(group).found.items():
            assert set(settings.table(name)) <= set(plugin.options_class.model_fields)


@pytest.mark.parametrize("code", examples("markdown", "yaml", starting=r"(?s).*(Speaker|steps):"))
def test_script_examples_are_read(code):
    assert read_script(code.encode()).steps


@pytest.mark.parametrize("code", examples("sh", starting=r"(?sm).*^meeting-monitor "))
def test_commands_and_their_flags_exist(code):
    commands = get_command(build_app()).commands
    for line in re.findall(r"(?:^|\| )meeting-monitor ([^|>\n]*)", code.replace("\\\n", " "), re.MULTILINE):
        name, *words = shlex.split(line, comments=True)
        flags = {flag for parameter in commands[name].params for flag in (*parameter.opts, *parameter.secondary_opts)}
        assert {word.partition("=")[0] for word in words if word.startswith("--")} <= flags


@pytest.mark.parametrize("page", sorted(PAGES))
def test_links_lead_somewhere(page):
    for target, section in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", PAGES[page]):
        path = (ROOT / page).parent / target if target else ROOT / page
        assert path.exists(), target
        if section:
            headings = re.findall(r"^#+ (.*)", path.read_text(encoding="utf-8"), re.MULTILINE)
            assert section in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]
