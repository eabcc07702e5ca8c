"""The report in headless Chromium. Expected positions come from the result, not from the page's data."""

import csv
import json
from contextlib import contextmanager

import numpy as np
import pytest
from playwright.sync_api import expect, sync_playwright

import genocarta
from genocarta.figures.extent import extent_around
from genocarta.figures.palette import group_symbols
from genocarta.report.explorer import explorer
from genocarta.report.html import render_report
from genocarta.report.sheet_columns import embedded_columns

from support import as_genotypes, spatial_calls

AWKWARD = ("</script><b>", "$x_1$", "=1+1", "北海道", '-2"<!--', "@{{7*7}}")
IDS = (*AWKWARD, *(f"s{number}" for number in range(14)))
PLACES = np.indices((5, 4)).reshape(2, -1).T * [6, 4] + [0, 42]
COLUMNS = {
    "population": ("<i>west</i>",) * 10 + ("east",) * 10,
    "height": tuple(str(100.5 + row) for row in range(20)),
    "owner": tuple(f"Private {row}" for row in range(20)),
}
QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
DRAWN = "() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))"


@pytest.fixture(scope="module")
def opened(peer):
    """Opens a file, and fails on any message in the console and on any request."""
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=peer("chromium"), args=QUIET)

        @contextmanager
        def open_page(path, width=1000, **options):
            with browser.new_context(
                viewport={"width": width, "height": 1400}, offline=True, **options
            ) as tab:
                page, faults, requests = tab.new_page(), [], []
                page.on("console", lambda message: faults.append(message.text))
                page.on("pageerror", faults.append)
                page.on("request", lambda request: requests.append(request.url))
                page.set_default_timeout(15_000)
                page.goto(path.as_uri())
                yield page
            assert not faults
            assert [url for url in requests if not url.startswith(("data:", "blob:"))] == [path.as_uri()]

        yield open_page
        browser.close()


@pytest.fixture(scope="module")
def report(fit, tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    return fit(PLACES, ids=IDS, columns=COLUMNS, noise=0.8, out=folder), folder / "report.html"


@pytest.fixture
def page(opened, report):
    with opened(report[1]) as page:
        yield page


def on_canvas(page, result, row, side="fitted"):
    alignment = result.procrustes.alignment
    extent = extent_around(np.vstack([alignment.fitted, alignment.target]), flattest=0.52, tallest=0.75)
    x, y = (getattr(alignment, side)[row] - extent.min) / extent.size
    box = page.locator("#map").bounding_box()
    page.evaluate(DRAWN)
    return {"x": x * box["width"], "y": (1 - y) * box["height"]}


def colour_at(page, place):
    read = """(map, {x, y}) => {
        const pen = new OffscreenCanvas(1, 1).getContext("2d");
        pen.drawImage(map, -Math.floor(x), -Math.floor(y));
        return [...pen.getImageData(0, 0, 1, 1).data];
    }"""
    return "#" + bytes(page.locator("#map").evaluate(read, place)[:3]).hex()


def first_cells(page):
    return page.locator("#samples tbody td:first-child").all_text_contents()


def saved(page, button, path):
    with page.expect_download() as download:
        page.click(button)
    download.value.save_as(path)
    return path


def test_hovering_names_each_sample_as_text(page, report):
    result = report[0]
    residuals = result.to_frame()["residual_km"]
    for row, name in enumerate(AWKWARD):
        page.hover("#map", position=on_canvas(page, result, row))
        expect(page.locator("#tip strong")).to_have_text(name)
        details = dict(
            zip(*(page.locator(f"#tip {tag}").all_text_contents() for tag in ("dt", "dd")), strict=True)
        )
        assert float(details["Residual (km)"]) == pytest.approx(residuals[row], abs=0.5)
        assert (details["population"], details["height"]) == ("<i>west</i>", COLUMNS["height"][row])
    assert page.locator("b, i").count() == 0


def test_the_slider_moves_points_back_to_their_sites(page, report):
    result, east = report[0], group_symbols(COLUMNS["population"])["east"].colour
    row = 10 + int(result.to_frame()["residual_km"][10:].argmax())
    ends = [on_canvas(page, result, row, side) for side in ("target", "fitted")]
    for value, coloured in (("100", [False, True]), ("0", [True, False])):
        page.fill("#slider", value)
        page.evaluate(DRAWN)
        assert [colour_at(page, end) == east for end in ends] == coloured


def test_colouring_by_a_number_and_picking_from_the_legend(page, report):
    page.click("#legend button:has-text('east')")
    expect(page.locator("#rows")).to_have_text("1–6 of 10")
    page.select_option("#colour", label="height")
    expect(page.locator("#rows")).to_have_text("1–6 of 20")
    assert [colour_at(page, on_canvas(page, report[0], row)) for row in (0, 19)] == ["#440154", "#dfe318"]
    expect(page.locator("#legend")).to_have_text("100.5119.5")
    assert set(report[0].map.axes) < set(page.locator("#colour option").all_text_contents())


def test_search_finds_a_sample_and_zoom_centres_on_it(page):
    page.fill("#search", "S1")
    assert sorted(first_cells(page)) == ["s1", "s10", "s11", "s12", "s13"]
    page.fill("#search", "nobody")
    expect(page.locator("#rows")).to_have_text("No sample matches")
    for _ in range(3):
        page.click("#zoom-in")
    page.fill("#search", "s13")
    expect(page.locator("#tip strong")).to_have_text("s13")
    page.fill("#search", "s4")
    page.evaluate(DRAWN)
    box = page.locator("#map").bounding_box()
    middle = {"x": box["width"] / 2, "y": box["height"] / 2}
    assert colour_at(page, middle) == group_symbols(COLUMNS["population"])["east"].colour


def test_the_table_sorts_and_is_linked_to_the_map(page, report):
    worst = report[0].to_frame().sort_values("residual_km", ascending=False)["sample"].tolist()
    assert first_cells(page) == worst[:6]
    page.click("#samples th:has-text('Residual') button")
    assert first_cells(page) == worst[:-7:-1]
    page.click("#samples tbody tr:nth-child(2)")
    expect(page.locator("#tip strong")).to_have_text(worst[-2])
    page.click("#map", position=on_canvas(page, report[0], IDS.index(worst[0])))
    expect(page.locator("#samples .selected td:first-child")).to_have_text(worst[0])


def test_the_csv_runs_no_formula(page, tmp_path):
    with saved(page, "#download", tmp_path / "a.csv").open(encoding="utf-8-sig", newline="") as stream:
        names = {row["Sample"] for row in csv.DictReader(stream)}
    assert names == {f"'{name}" if name[0] in "=-@" else name for name in IDS}


def test_the_page_says_what_it_holds_and_can_be_saved_without_the_sheet(page, opened, report, tmp_path):
    expect(page.locator("#notice")).to_contain_text("population, height. It leaves out 1 other column.")
    source = report[1].read_text(encoding="utf-8")
    assert "117.5" in source and "Private" not in source and "owner" not in source
    copy = saved(page, "#save-bare", tmp_path / "copy.html")
    with opened(copy) as bare:
        columns = json.loads(bare.locator("#explorer-data").text_content())["columns"]
        assert {column["role"] for column in columns} == {"fit", "axis"}
        assert "height" not in bare.inner_text("body") and "west" not in bare.content()
        bare.fill("#search", AWKWARD[0])
        expect(bare.locator("#tip strong")).to_have_text(AWKWARD[0])


def test_print_and_a_browser_without_scripts_show_the_figure(page, opened, report):
    figure, canvas = page.locator("#lead img"), page.locator("#map")
    assert (figure.is_visible(), canvas.is_visible()) == (False, True)
    page.emulate_media(media="print")
    assert (figure.is_visible(), canvas.is_visible()) == (True, False)
    page.emulate_media(media="screen")
    page.click("#show-figure")
    assert (figure.is_visible(), canvas.is_visible()) == (True, False)
    with opened(report[1], java_script_enabled=False) as still:
        assert (
            still.is_visible("#lead img") and still.is_visible("#notice") and not still.is_visible("button")
        )


def test_a_phone_needs_no_sideways_scrolling_and_every_picture_has_words(opened, report):
    with opened(report[1], width=360, has_touch=True) as page:
        page.tap("#map", position=on_canvas(page, report[0], 0))
        expect(page.locator("#tip strong")).to_have_text(AWKWARD[0])
        assert page.evaluate("document.documentElement.scrollWidth") == 360
        pictures = page.eval_on_selector_all(
            "img", "(all) => all.map((each) => [each.naturalWidth, each.alt])"
        )
        assert len(pictures) == 2 and all(width > 500 and len(words) > 30 for width, words in pictures)


def test_an_ordination_alone_has_a_map_without_a_slider(opened, tmp_path):
    genocarta.pca(as_genotypes(spatial_calls(20, 100)[0]), out=tmp_path, figures=True)
    with opened(tmp_path / "report.html") as page:
        page.fill("#search", "s007")
        expect(page.locator("#tip dt")).to_have_text(["PC1", "PC2"])
        assert page.locator("#slider").count() == 0


def test_50000_samples_are_drawn_and_found_in_a_small_page(fit, opened, tmp_path):
    rng = np.random.default_rng(0)
    places = rng.uniform([0, 40], [30, 60], (500, 2)).repeat(100, axis=0)
    wide = dict.fromkeys((f"c{number}" for number in range(30)), tuple(map(str, rng.normal(size=50_000))))
    result = fit(places, columns=wide, permutations=0)
    columns = embedded_columns(result.sheet, result.map.ids, {})
    interactive = explorer(result.map, result.procrustes.alignment, None, columns, "geography")
    parts = {"headline": [], "warnings": [], "sections": [], "pictures": {}, "command": "", "version": ""}
    (path := tmp_path / "large.html").write_text(
        render_report(title="", explorer=interactive, **parts), "utf-8"
    )
    assert path.stat().st_size < 20e6  # The figures take under 5 MB more.
    with opened(path) as page:
        last = on_canvas(page, result, 49_999)
        assert colour_at(page, last) == f"#{interactive.data['siteColours'][-1]:06x}"
        page.fill("#search", "s49999")
        expect(page.locator("#tip strong")).to_have_text("s49999")
