import pytest

from monitor.errors import BadInput, TooLarge
from monitor.language import Language
from monitor.language.synonyms import MAX_PHRASES, Synonyms, read_synonyms

read = Language("none").read


def test_the_longest_phrase_wins_whatever_its_case_and_ending():
    synonyms = Synonyms({"Zealand": ["NZ", "New Zealand"], "fresh": ["new"], "avatar": ["Ava", "class clown"]})
    text = read("NEW ZEALAND's new class clowns saw Ava's nz, all new")
    assert synonyms.words(text) == ["zealand", "fresh", "avatar", "saw", "avatar", "zealand", "all", "fresh"]


def test_a_preferred_term_is_one_content_word():
    synonyms = Synonyms({"vendor A": ["Acme"], "C": []})
    assert synonyms.terms(read("Vendor A, or Acme, writes the C compilers")) == [
        *("vendor a", "vendor a", "write", "c", "compil")
    ]


def test_an_empty_list_changes_nothing():
    text = read("The batteries are charging")
    assert (Synonyms({}).words(text), Synonyms({}).terms(text)) == (text.words, text.terms)


@pytest.mark.parametrize(
    "data",
    [
        b"sep=,\nOur list\navatar,Ethan,Ava",
        b"# pupils\navatar: Ethan, Ava\n",
        b'"avatar";"Ethan"\r\n;\r\n"Avatar";"Ava"\r\n',
        "avatar\tEthan\tAva".encode("utf-16"),
        b'avatar = ["Ethan", "Ava"]',
    ],
)
def test_files_as_people_write_them(data):
    assert read_synonyms(data) == {"avatar": ["ethan", "ava"]}


@pytest.mark.parametrize(
    ("data", "cause"), [(b"a: cost\nb: costs", "both"), (b"only words", "no line"), (b"a: " + b"b " * 13, "12 words")]
)
def test_a_bad_list_names_the_cause(data, cause):
    with pytest.raises(BadInput, match=cause):
        read_synonyms(data)


def test_a_list_past_the_limit_is_refused():
    with pytest.raises(TooLarge):
        Synonyms({"word": ["other"] * MAX_PHRASES})
