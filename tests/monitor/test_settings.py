import pytest

from monitor import BadInput, Meeting, Settings, load_settings


def test_flags_override_the_environment_which_overrides_the_file(tmp_path, monkeypatch):
    file = tmp_path / "monitor.toml"
    file.write_text('port = 1\nhost = "file"\nmodel = "file"\n[drift]\nenabled = true\n', encoding="utf-8-sig")
    monkeypatch.setenv("MEETING_MONITOR_PORT", "2")
    monkeypatch.setenv("MEETING_MONITOR_HOST", "environment")
    monkeypatch.setenv("MEETING_MONITOR_DRIFT__ENABLED", "false")
    settings = load_settings(file, {"port": 3, "host": None})
    assert (settings.port, settings.host, settings.model) == (3, "environment", "file")
    assert settings.table("drift") == {"enabled": "false"}


def test_an_analyzer_can_be_switched_off():
    meeting = Meeting(settings=Settings(model="none", overload={"enabled": "false"}))
    assert meeting.result()["analyzers"]["overload"]["status"] == "off"


@pytest.mark.parametrize(
    ("text", "named"), [("prot = 1", "prot"), ("port = 'x'", "port"), ("drift = 1", "table"), ("a\nb", "line 1")]
)
def test_a_mistake_in_the_file_is_named(tmp_path, text, named):
    (tmp_path / "monitor.toml").write_text(text)
    with pytest.raises(BadInput, match=named):
        load_settings(tmp_path / "monitor.toml")


def test_a_mistake_in_a_plugins_table_is_named():
    with pytest.raises(BadInput, match="settings of drift: sensitivty"):
        Meeting(settings=Settings(model="none", drift={"sensitivty": "high"}))
