"""What the tokeniser offers beyond BIF's needs."""

from bnexplorer.formats.parsing.braces import BraceText


def test_the_comment_marks_are_the_format_s_own():
    source = BraceText(b'a//b "50%" % "gone\nc', comments=["%"])
    assert source.names(source.text) == ["a//b", "50%", "c"]


def test_a_backslash_continues_a_string_on_the_next_line():
    source = BraceText(b'"one \\\r\ntwo" three')
    assert source.names(source.text) == ["one two", "three"]
    assert str(source.error("Here", source.text.index("three"))) == "Line 2: Here."
