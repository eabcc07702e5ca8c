import pytest

from genocarta.api.study import read_study
from genocarta.io.genotypes import read_genotypes
from genocarta.runtime.options.groups import Studying

from tables import message, shares, written

GENEPOP = "A title, with a comma\nlocus one\nv\nPop\na , 120124 0102\nb, 120120 0100\nPOP\nc 1,130124 0202\n"
FSTAT = "2 2 130 3\nlocus one\nv\n1 120124 001002\n1 120120 001000\n2 130124 002002\n"
EXPECTED = [
    {"120": [0.5, 1, 0], "124": [0.5, 0, 0.5], "130": [0, 0, 0.5]},
    {"1": [0.5, None, 0], "2": [0.5, None, 1]},
]
REPEATED = GENEPOP.replace("a ,", "north,").replace("b,", "north,").replace("c 1", "south")


@pytest.fixture
def read(tmp_path):
    return lambda text, name="table.txt", **options: read_genotypes(written(tmp_path, text, name), **options)


@pytest.mark.parametrize(
    ("text", "ids", "families"),
    [
        (GENEPOP, ("a", "b", "c 1"), ("b", "b", "c 1")),
        (GENEPOP.replace("one\nv", "one, v").replace("\n", "\r\n\r\n"), ("a", "b", "c 1"), ("b", "b", "c 1")),
        (
            GENEPOP.replace("4 0", "4\n\t0").replace("A title, with a comma", ""),
            ("a", "b", "c 1"),
            ("b", "b", "c 1"),
        ),
        (REPEATED, ("north_1", "north_2", "south_1"), ("north", "north", "south")),
        (
            GENEPOP.replace("a ,", ",").replace("b,", ",").replace("c 1", ""),
            ("1_1", "1_2", "2_1"),
            tuple("112"),
        ),
        (FSTAT, ("1_1", "1_2", "2_1"), tuple("112")),
        (FSTAT.replace("001000", "0").replace(" 00", "\t"), ("1_1", "1_2", "2_1"), tuple("112")),
    ],
)
def test_the_same_calls(read, text, ids, families):
    genotypes = read(text)
    assert (genotypes.ids, genotypes.families, shares(genotypes)) == (ids, families, EXPECTED)
    assert (genotypes.kind, genotypes.loci.details()[0].name) == ("multiallelic", "locus one")


def test_haploids_and_bands(read):
    mixed = read("t\nu,v\npop\na, 01 120124\nb, 02 120120\nc, 00 000000\n")
    assert shares(mixed)[0] == {"1": [1, 0, None], "2": [0, 1, None]}
    assert shares(read("t\nu\npop\na, 101\nb, 102\n", ploidy=1)) == [{"101": [1, 0], "102": [0, 1]}]
    aflp = "1 2 2 1\nu\nv\n1 1 1\n1 2 1\n1 0 1\n"
    bands = read(aflp)
    assert ("--kind snp" in bands.notes[0], read(aflp, kind="snp").kind) == (True, "snp")
    assert (bands.kind, [locus["present"] for locus in shares(bands)]) == ("bands", [[0, 1, None], [0, 0, 0]])


def test_fstat_that_lacks_a_population(read):
    assert "claims 3 populations but holds 2" in read("3" + FSTAT[1:]).warnings[0]


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        (GENEPOP.replace(" 0100", ""), {}, "line 6 (sample b): found 1 genotype for 2 loci"),
        (GENEPOP.replace("b,", "b"), {}, "line 6: 'b 120120 0100' has no comma"),
        (
            GENEPOP.replace("130124", "98124"),
            {},
            "(sample c 1): at locus locus one, 98124 does not have 2, 3",
        ),
        (GENEPOP.replace("0202", "202"), {}, "202 is shorter than the other genotypes"),
        (GENEPOP.replace("0202", "02/2"), {}, "'02/2' is not a genotype"),
        ("t\nu\npop\na, 101\nb, 102\n", {}, "look as if they had begun with a zero"),
        ("t\npop\na, 0101\n", {}, "names no loci"),
        ("1 u 5 A G 1 0 0\n", {"name": "oxford.gen"}, "no line that holds just Pop"),
        (GENEPOP, {"kind": "bands"}, "120124 is no band"),
        (FSTAT.replace("2 2", "2 999999999"), {}, "claims 999,999,999 loci"),
        (FSTAT.replace("2 2", "2 1"), {}, "'v' is not the number of one of its 2 populations"),
        (FSTAT.replace(" 002002", ""), {}, "line 6 (sample 2_1): found 1 genotype for 2 loci"),
        (FSTAT.replace("130 3", "130 2"), {}, "120124 is more than two alleles of 2 digits"),
    ],
)
def test_stops(read, text, options, expected):
    assert expected in message(read, text, **options)


def study_of(folder, genotypes, sheet, **options):
    files = {"genotypes": written(folder, genotypes), "samples": written(folder, sheet, "sheet.csv")}
    return read_study(Studying(**files, **options), need_coordinates=True)


@pytest.mark.parametrize(
    ("genotypes", "sheet", "options", "in_order"),
    [
        (REPEATED, "site,lon,lat\nsouth,3,4\nnorth,1,2\n", {}, False),
        (FSTAT, "code,pop,lon,lat\n2,south,3,4\n1,north,1,2\n", {}, False),
        (FSTAT, "pop,height,lon,lat\nnorth,2,1,2\nsouth,900,3,4\n", {}, True),
        (GENEPOP, "pop,lon,lat\nnorth,1,2\nsouth,3,4\n", {"by_family": True}, True),
        (FSTAT, "id,pop,lon,lat\nx,north,1,2\ny,north,1,2\nz,south,3,4\n", {"sheet_order": True}, False),
    ],
)
def test_the_sheet_joins_by_population(tmp_path, genotypes, sheet, options, in_order):
    study = study_of(tmp_path, genotypes, sheet, **options)
    assert study.roster.sheet.coordinates.tolist() == [[1, 2], [1, 2], [3, 4]]
    assert study.roster.labels(study.genotypes.ids) == ("north", "north", "south")
    assert ["paired with them in order" in warning for warning in study.warnings] == [True] * in_order


@pytest.mark.parametrize(
    ("genotypes", "sheet", "expected"),
    [
        (FSTAT, "id,lon,lat\nx,1,2\ny,1,2\nz,3,4\n", "pass --sheet-order"),
        (
            REPEATED,
            "pop,lon,lat\nN,1,2\nS,3,4\n",
            "no column matches the samples' 2 populations (north, south)",
        ),
    ],
)
def test_sheets_that_cannot_be_joined(tmp_path, genotypes, sheet, expected):
    assert expected in message(study_of, tmp_path, genotypes, sheet)
