import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from genocarta.io.files import text
from genocarta.io.files.lines import Lines, read_lines
from genocarta.io.tables import splitting
from genocarta.io.tables.grid import Grid
from genocarta.kernels.decimals import parse_decimals

from tables import message, written

WORDS = st.text("01é/ ", max_size=12)


def as_grid(records, separator):
    lines = np.arange(1, len(records) + 1)
    return Grid(source="x", records=Lines.of(records), lines=lines, separator=separator, delimiter=separator)


@given(rows=st.lists(st.lists(WORDS, min_size=1), min_size=1), separator=st.sampled_from([None, "\t", ","]))
def test_the_kernel_splits_as_python_does(rows, separator):
    records = ["x" + (separator or "\t").join(row) for row in rows]
    grid = as_grid(records, separator)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(splitting, "KERNEL_CHARACTERS", 1)
        found, widths = splitting.split_cells(grid)
    split = [list(row[:width]) for row, width in zip(zip(*found, strict=True), widths, strict=True)]
    assert split == [[cell.strip() for cell in record.split(separator)] for record in records]


@pytest.mark.parametrize("separator", [None, ","])
@pytest.mark.parametrize(("seed", "n_words"), list(enumerate([0, 3, 300, 100_000])))
def test_long_rows_of_letters_and_words_under_many_ids(large_file_paths, seed, n_words, separator):
    rng = np.random.default_rng(seed)
    rows = rng.choice(list("ACGT"), (300, 200)).astype(object)
    words = rng.random(rows.shape) < np.linspace(0, 0.03 if n_words < 1000 else 1, 300)[:, None] * bool(
        n_words
    )
    rows[words] = ["é" * (word % 5) + str(word) for word in rng.integers(max(n_words, 1), size=words.sum())]
    rows[:, 0] = [f"sample{row}" for row in range(300)]
    found, _ = splitting.split_cells(as_grid([(separator or " ").join(row) for row in rows], separator))
    assert list(found) == list(map(tuple, rows.T))
    assert found.codes.itemsize == 1 or n_words > 3
    for columns in (range(200), range(1, 200), [0, 5, 100]):
        calls = found.calls(columns)
        assert np.array_equal(np.array(calls.distinct, object)[calls.codes], rows[:, columns])
        assert set(calls.distinct) == {"", *rows[:, columns].ravel()}


def test_more_distinct_cells_than_the_first_table_has_room_for():
    row = [f"{number:09}" for number in range(120_000)]
    found, _ = splitting.split_cells(as_grid([" ".join(row)], None), 0)
    assert [found.distinct[code] for code in found.codes[0]] == row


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
    grid = as_grid(records, ",")
    assert "line 1: there are 10,001 cells where 1 are expected" in message(splitting.split_cells, grid)


@pytest.mark.parametrize(
    ("limit", "content", "expected"),
    [
        ("MAX_LINE_BYTES", "a\n" + "b" * 200, "a line is longer"),
        ("MAX_TEXT_BYTES", "a\n" * 100, "GB of text"),
        ("MAX_TEXT_LINES", "\n" * 100, "80 lines"),
    ],
)
@pytest.mark.parametrize("read", [text.read_text, read_lines])
def test_limits_on_text(tmp_path, monkeypatch, read, limit, content, expected):
    monkeypatch.setattr(text, limit, 80)
    assert expected in message(read, written(tmp_path, content))
