import pytest
from hypothesis import given
from hypothesis import strategies as st

from genocarta.io import cells, text
from genocarta.io.grid import Grid
from genocarta.kernels.decimals import parse_decimals

from tables import message, written

WORDS = st.text("01é/ ", max_size=12)


@given(rows=st.lists(st.lists(WORDS, min_size=1), min_size=1), separator=st.sampled_from([None, "\t", ","]))
def test_the_kernel_splits_as_python_does(rows, separator):
    records = ["x" + (separator or "\t").join(row) for row in rows]
    grid = Grid(source="x", records=records, lines=range(len(rows)), separator=separator, delimiter=separator)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(cells, "KERNEL_CHARACTERS", 1)
        found, widths = cells.split_cells(grid)
    split = [
        [found.distinct[code] for code in row[:width]] for row, width in zip(found.codes, widths, strict=True)
    ]
    assert split == [[cell.strip() for cell in record.split(separator)] for record in records]


@given(
    numbers=st.lists(st.floats(-1e6, 1e6).map(lambda number: round(number, 7)), min_size=1),
    form=st.sampled_from(["{:.7f}", "{:g}", "{:.6E}", " {:.0f}"]),
    separator=st.sampled_from([None, "\t", ","]),
)
def test_the_kernel_reads_decimals_as_python_does(numbers, form, separator):
    texts = list(map(form.format, numbers))
    assert parse_decimals((separator or " \t").join(texts), separator).tolist() == list(map(float, texts))


def test_long_decimals_and_other_cells():
    assert parse_decimals("1.234567890123456789012e-01,12345678901234567890", ",") == pytest.approx(
        [0.1234567890123456789, 1.234567890123456789e19], rel=1e-15
    )
    for line in ("1,NA", "1,,2", "1e", "1e-", "1e+100", "1.2.3", "-", "1 2", "1e+99"):
        assert parse_decimals(line, ",") is None


def test_one_huge_row_does_not_pad_all_the_others():
    records = ["," * 10_000, *["a"] * 10_000]
    grid = Grid(source="x", records=records, lines=range(1, 10_002), separator=",", delimiter=",")
    assert "line 1: there are 10,001 cells where 1 are expected" in message(cells.split_cells, grid)


@pytest.mark.parametrize(
    ("limit", "content", "expected"),
    [
        ("MAX_LINE_BYTES", "a\n" + "b" * 200, "a line is longer"),
        ("MAX_TEXT_BYTES", "a\n" * 100, "GB of text"),
        ("MAX_TEXT_LINES", "\n" * 100, "80 lines"),
    ],
)
def test_limits_on_text(tmp_path, monkeypatch, limit, content, expected):
    monkeypatch.setattr(text, limit, 80)
    assert expected in message(text.read_text, written(tmp_path, content))
