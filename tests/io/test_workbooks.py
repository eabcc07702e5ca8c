import datetime

import pytest
from numpy.testing import assert_allclose

from genocarta.io.distances import holds_distances, read_distances
from genocarta.io.genotypes import read_genotypes
from genocarta.io.sheet import read_sheet

from tables import counted, message

openpyxl = pytest.importorskip("openpyxl")

SITES = [["Wolves"], [], ["ID", "Lat", "Long"], [101, 49.81, -94.5], ["007", "3°30'S", 12]]


@pytest.fixture
def book(tmp_path):
    def write(**sheets):
        workbook = openpyxl.Workbook()
        for name, rows in sheets.items():
            sheet = workbook.create_sheet(name)
            for row in rows:
                sheet.append(row)
            sheet["F40"].number_format = "0.00"
        workbook.save(tmp_path / "book.xlsx")
        return tmp_path / "book.xlsx"

    return write


def test_the_worksheet_with_places_is_found(book):
    typed = ["x", datetime.timedelta(hours=49, minutes=48, seconds=36), 1]
    sheet = read_sheet(book(notes=[["Collected in 2020"]], sites=[*SITES, typed]))
    assert sheet.ids == ("101", "007", "x")
    assert_allclose(sheet.coordinates, [[-94.5, 49.81], [12, -3.5], [1, 49.81]])


def test_a_worksheet_is_chosen_by_name(book):
    path = book(old=SITES, new=SITES[:-1])
    assert "worksheets old, new could each be the one" in message(read_sheet, path)
    assert read_sheet(path, worksheet="New").ids == ("101",)
    assert "no worksheet 'other'" in message(read_sheet, path, worksheet="other")


def test_a_merged_cell_holds_for_each_of_its_rows(book):
    workbook = openpyxl.load_workbook(path := book(sites=[*SITES, ["x"]]))
    for cells in ("A1:C1", "B5:B6", "C5:C6"):
        workbook["sites"].merge_cells(cells)
    workbook.save(path)
    assert read_sheet(path).coordinates[1:].tolist() == [[12, -3.5]] * 2


def test_stops(book):
    dated = book(sites=[*SITES, [datetime.date(2020, 3, 1), 1, 2]])
    assert "row 6 (sample 2020-03-01): the ID '2020-03-01' is a date" in message(
        read_sheet, dated, ids=["MAR1"]
    )
    assert "holds no data" in message(read_sheet, book())


def test_genotypes_and_distances(book):
    genotypes = read_genotypes(book(calls=[["id", "u", "v"], ["a", 0, 2], ["b", 1, 0]]))
    assert counted(genotypes).tolist() == [[0, 0.5], [1, 0]]
    path = book(fst=[[None, "a", "b", "c"], ["a", 0], ["b", 0.1, 0], ["c", 0.2, 0.3, 0]])
    assert holds_distances(path)
    assert read_distances(path).values[0].tolist() == [0, 0.1, 0.2]
