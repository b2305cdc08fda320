import pytest


@pytest.mark.parametrize("path", ["/", "/panels.json", "/static/lib/api.js", "/static/styles/base.css", "/plotly.js"])
def test_a_browser_must_check_its_copy_before_using_it(server, path):
    assert server.http.get(path).raise_for_status().headers["cache-control"] == "no-cache"


@pytest.mark.parametrize("path", ["/static/lib/api.js", "/plotly.js"])
def test_a_current_copy_is_not_sent_again_and_an_old_one_is_replaced(server, path):
    tags = (server.http.get(path).headers["etag"], '"of an earlier version"')
    assert [server.http.get(path, headers={"If-None-Match": tag}).status_code for tag in tags] == [304, 200]
