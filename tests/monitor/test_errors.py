import pytest

from monitor.errors import BadInput, TooLarge, naming


def test_a_failure_of_the_system_becomes_bad_input_that_names_the_file(tmp_path):
    with pytest.raises(BadInput, match=r"^notes\.txt: No such file or directory$"), naming("notes.txt"):
        (tmp_path / "missing").read_bytes()


def test_an_error_for_the_user_gains_the_name_and_keeps_its_kind():
    class TooWide(TooLarge):
        def __init__(self):
            super().__init__("too wide")

    with pytest.raises(TooWide, match=r"^notes\.txt: too wide$"), naming("notes.txt"):
        raise TooWide
