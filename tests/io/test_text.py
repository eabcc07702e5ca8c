import gzip

import pytest

from genocarta.io.files.text import read_text

from tables import message, written


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "text", ["12°;", "é", "id\t49°48’36”N\n", "München,1º\nSão,2\n", "a,1\n" * 3000 + "Å"]
)
def test_short_texts_decode_exactly(tmp_path, text, encoding):
    assert read_text(written(tmp_path, text, encoding=encoding)) == text


def test_gzip_and_line_ends(tmp_path):
    (tmp_path / "a").write_bytes(gzip.compress(b"a\r\nb\rc"))
    assert read_text(tmp_path / "a") == "a\nb\nc"


@pytest.mark.parametrize(
    ("content", "expected"),
    [(b"l\x1b\x01\x00\x81", "not a text file"), (gzip.compress(b"abc" * 99)[:-9], "truncated")],
)
def test_unreadable_content(tmp_path, content, expected):
    (tmp_path / "a").write_bytes(content)
    assert expected in message(read_text, tmp_path / "a")
