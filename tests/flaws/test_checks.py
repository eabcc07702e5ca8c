import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import genocarta
from genocarta import InputError
from genocarta.comparison.procrustes import fit_procrustes
from genocarta.diagnostics.checks import carried_by_few, following
from genocarta.quality.balance import surplus

from support import as_genotypes, as_sheet, spatial_calls

PLATES = np.arange(60) % 3


def run(calls, places, options=None, **columns):
    sheet = as_sheet(places, **columns)
    return genocarta.run(as_genotypes(calls), samples=sheet, permutations=0, **options or {})


def test_a_clean_study_gets_details_and_no_warning():
    result = run(*spatial_calls(60, 1500, missing=0.05), plate=PLATES)
    assert result.checks == result.warnings == ()
    (section,) = (each for each in result.sections() if each.title == "Checks on the axes")
    assert not section.sentences
    assert "The column 'plate' does not explain any of PC1 to PC10." in section.details


def test_a_batch_with_errors_and_gaps_is_reported():
    calls, places = spatial_calls(60, 1500, missing=0.01)
    calls[:200, PLATES == 0], calls[200:400, PLATES == 0] = 0, -1
    columns = {"seqPlate": PLATES, "tray": PLATES, "species": PLATES, "mean_depth": 30 - 9 * (PLATES == 0)}
    result = run(calls, places, {"batch": "tray"}, **columns)
    assert {each.column for each in result.checks} == {"call rate", "seqPlate", "tray", "mean_depth"}
    assert all(each.share > 0.8 and each.beyond_geography > 0.8 for each in result.checks)
    assert sum("may be an artefact" in warning for warning in result.warnings) == 4


def test_a_batch_that_goes_with_geography_is_not_blamed():
    calls, places = spatial_calls(60, 1500)
    result = run(calls, places, batch=places[:, 0] > 15)
    assert [(each.pc, each.beyond_geography) for each in result.checks] == [(1, 0)]
    assert "neither shown nor ruled out" in result.warnings[0]


def test_the_share_explained_is_the_adjusted_r_squared():
    rng = np.random.default_rng(0)
    measure = rng.normal(size=50)
    scores = measure[:, None] + rng.normal(size=(50, 1))
    (found,) = following(scores, rng.normal(size=(50, 2)), "depth", measure)
    assert found.share == pytest.approx(1 - (1 - np.corrcoef(measure, scores[:, 0])[0, 1] ** 2) * 49 / 48)


@given(st.integers(3, 60), st.integers(1, 60))
def test_random_columns_explain_nothing(n_samples, n_batches):
    rng = np.random.default_rng([n_samples, n_batches])
    scores, places = rng.normal(size=(n_samples, 10)), rng.normal(size=(n_samples, 2))
    batches = tuple(str(each or "") for each in rng.integers(n_batches, size=n_samples))
    for values in (batches, np.ones(n_samples), np.full(n_samples, np.nan), rng.normal(size=n_samples)):
        assert following(scores, places, "column", values) == []


def test_an_axis_of_two_samples_names_them():
    scores = np.random.default_rng(0).normal(size=(100, 3))
    scores[[7, 9], 1] = 20, 19
    (found,) = carried_by_few(scores, tuple(map(str, range(100))))
    assert (found.pc, found.samples) == (2, ("7", "9"))


def test_balance_undoes_a_crowded_site():
    calls, places = spatial_calls(20 * 60, 1500, per_site=60, strength=0.12)
    site, turn = np.divmod(np.arange(len(places)), 60)
    rng = np.random.default_rng(0)
    drift = rng.normal(0, 0.15, (len(calls), 1))
    calls[:, site == 0] = rng.binomial(
        2, np.clip(calls[:, site == 0].mean(axis=1)[:, None] / 2 + drift, 0, 1), (len(calls), 60)
    )
    even, crowded = (np.flatnonzero(rows) for rows in (turn < 3, (turn < 3) | (site == 0)))
    genotypes, sheet = as_genotypes(calls), as_sheet(places)
    truth = genocarta.pca(genotypes.with_samples(even)).map

    def similarity(result):
        return fit_procrustes(
            result.map.coordinates[result.map.rows_of(truth.ids), :2], truth.coordinates[:, :2]
        ).t

    plain, balanced = (
        genocarta.run(genotypes.with_samples(crowded), samples=sheet, permutations=0, balance=balance)
        for balance in (False, True)
    )
    assert [each.sites for each in plain.checks if each.check == "sampling"] == [20]
    assert not any(each.check == "sampling" for each in balanced.checks)
    assert (balanced.samples.used, balanced.samples.placed) == (60, 57)
    assert similarity(plain) < 0.97
    assert similarity(balanced) > 0.999


def test_the_best_called_samples_fill_the_quota():
    sites, calls = np.array([0, 0, 0, 0, 1, 1, 2, 2]), np.array([5, 9, 7, 7, 1, 1, 1, 1])
    assert surplus(sites, calls, np.arange(8)).tolist() == [0, 3]


def test_what_cannot_be_honoured_is_refused():
    calls, places = spatial_calls(12, 200, per_site=3)
    with pytest.raises(InputError, match="needs to know each sample's site"):
        genocarta.pca(as_genotypes(calls), balance=True)
    with pytest.raises(InputError, match="does not apply to --unit population"):
        run(calls, places, {"balance": True, "unit": "population", "group_by": "g"}, g=np.arange(12) // 3)
    with pytest.raises(InputError, match="no column 'tray'"):
        run(calls, places, {"batch": "tray"})
