"""The summary, the methods paragraph, and what a page says that it holds."""

import re

import numpy as np
import pytest

import genocarta
from genocarta.report import sheet_columns
from genocarta.report.references import REFERENCES, cited_in
from genocarta.report.sections import Section
from genocarta.report.sheet_columns import embedded_columns

from support import as_genotypes, as_sheet, sample_ids, spatial_calls

CALLS, PLACES = spatial_calls(60, 400, per_site=3)
IDS = sample_ids(60)
SHEET = as_sheet(
    PLACES,
    sample=IDS,
    owner=tuple(f"Name {row}" for row in range(60)),
    notes=("A remark that runs on for much longer than the name of any category", "") * 30,
    batch=("a", "b", "NA") * 20,
    height=tuple(str(row / 7) for row in range(60)),
    empty=("",) * 60,
)


def run(**options):
    return genocarta.run(as_genotypes(CALLS), samples=SHEET, **options)


@pytest.fixture(scope="module")
def plain():
    return run()


def test_the_summary_is_short_and_states_the_defaults(plain):
    summary = plain.summary()
    assert len(summary.splitlines()) <= 13
    for default in ("20 sites", "Lambert", "10,000 random", "binomial", "called in both", "60 of 60 samples"):
        assert default in summary


@pytest.mark.parametrize(
    ("options", "said", "unsaid"),
    [
        (
            {"permutations": 99, "seed": 7},
            ["99 random permutations of 20 sites", "seed 7", "Lambert"],
            "10,000",
        ),
        ({"permutations": 0, "dims": 3}, ["PC1, PC2, PC3", "padded with zeros"], "permutations"),
        (
            {"missing": "mean", "scale": "unit", "min_maf": 0.3},
            ["the mean", "unit variance", "0.3"],
            "binomial",
        ),
        (
            {"method": "mds", "metric": "nei", "correction": "lingoes", "projection": "gall-peters"},
            ["(Gower 1966)", "(Nei 1972)", "(Lingoes 1971)", "Gall-Peters", "MDS1 and MDS2"],
            "principal",
        ),
        ({"level": "individual"}, ["analysis of 60 samples", "20 whole sites"], "centroids"),
    ],
)
def test_the_methods_state_the_settings_and_every_citation_has_a_reference(options, said, unsaid):
    text = run(**{"permutations": 20, "pcs": 3} | options).methods()
    assert [phrase for phrase in said if phrase not in text] == [] and unsaid not in text
    citations = set(re.findall(r"\(([A-Z][^()]* \d{4})\)", text))
    assert "Wang et al. 2010" in citations
    assert cited_in(text) == sorted(REFERENCES[citation] for citation in citations)


def test_checks_follow_the_findings_on_the_page_but_come_first_in_the_methods(plain):
    result = plain.adding(
        Section("Checks", methods=["We checked."], checks_data=True), Section("More", methods=["We found."])
    )
    titles = [section.title for section in result.sections()]
    assert titles[0] == "The match with geography" and titles.index("More") < titles.index("Checks")
    places = [result.methods().index(text) for text in ("We used", "We checked.", "We fitted", "We found.")]
    assert places == sorted(places)


@pytest.mark.parametrize(("across", "said"), [(0, "against the true one"), (3, "aligned to geography")])
def test_the_caption_describes_what_is_drawn(fit, across, said):
    result = fit(np.column_stack([np.arange(8), across * (np.arange(8) % 2)]), planar=True, dims=1)
    assert said in result.panels()["aligned"].caption
    assert result.plot().axes[0].get_ylabel() == ("y" if across else "Fitted x")


@pytest.mark.parametrize(
    ("options", "names"),
    [
        ({}, ["batch", "height"]),
        ({"phenotype": "Height"}, ["batch"]),
        ({"group_by": "owner"}, ["owner", "batch", "height"]),
        ({"report_columns": ["NOTES,batch"]}, ["notes", "batch"]),
        ({"report_columns": ["all"]}, ["owner", "notes", "batch", "height", "empty"]),
        ({"report_columns": ["none"], "group_by": "batch"}, []),
    ],
)
def test_names_and_notes_stay_out_of_a_page_unless_they_are_asked_for(options, names):
    embedded = embedded_columns(SHEET, IDS, options)
    assert list(embedded.columns) == names and embedded.left_out == 5 - len(names)


def test_columns_follow_the_maps_rows_and_a_wide_sheet_is_cut_short(monkeypatch):
    monkeypatch.setattr(sheet_columns, "MOST_CELLS", 5)
    assert embedded_columns(SHEET, IDS[2::-1], {"group_by": "batch"}).columns == {"batch": ("", "b", "a")}


def test_a_page_made_without_columns_holds_none_of_their_values(fit, tmp_path):
    columns = {"population": ("north", "south") * 30, "status": ("affected",) * 20 + ("healthy",) * 40}
    fit(PLACES, columns=columns, permutations=0, report_columns="none", out=tmp_path)
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "no column of a sample sheet" in page and "affected" not in page and "south" not in page
    assert {path.name for path in tmp_path.glob("figures/*")} == {"aligned.png", "aligned.svg", "aligned.pdf"}
