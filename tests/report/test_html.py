import base64
import io
from html.parser import HTMLParser

import pytest
from matplotlib.figure import Figure

from genocarta.report.html import MOST_OPEN_ROWS, render_report
from genocarta.report.sections import Panel, Section, Table

AWKWARD = '"><script>alert(1)</script> {{ 7 * 7 }} $x_1$ 北海道 &amp;'


class Page(HTMLParser):
    def __init__(self, **parts):
        super().__init__()
        self.elements, self.texts = [], []
        empty = {"headline": [], "warnings": [], "sections": [], "pictures": {}}
        self.source = render_report(
            **empty | {"title": "Title", "command": "run it", "version": "1.2"} | parts
        )
        self.feed(self.source)

    def handle_starttag(self, tag, attrs):
        self.elements.append((tag, dict(attrs)))

    def handle_data(self, data):
        self.texts.append(data.strip())

    def all(self, wanted):
        return [attributes for tag, attributes in self.elements if tag == wanted]


@pytest.fixture(scope="module")
def png():
    picture = io.BytesIO()
    Figure(figsize=(3, 2), dpi=10).savefig(picture, format="png", dpi=10)
    return picture.getvalue()


def test_the_parts_come_in_reading_order(png):
    sections = [
        Section("Fit", ["Good."], [Panel("map", "The map.", Figure, leads=True)]),
        Section("Why", details=["So."]),
    ]
    page = Page(
        headline=["Answer.", "More."],
        warnings=["Careful."],
        sections=sections,
        pictures={"map": png},
        methods="We did.",
    )
    parts = ("Answer.", "More.", "Careful.", "The map.", "Good.", "So.", "We did.", "run it")
    order = [page.texts.index(text) for text in parts]
    assert len(page.all("img")) == 1
    assert order == sorted(order)
    assert "Natural Earth" in page.source and "genocarta 1.2" in page.source
    assert not Page().all("aside")


def test_users_text_stays_text_everywhere(png):
    section = Section(
        AWKWARD, [AWKWARD], [Panel("map", AWKWARD, Figure)], [Table(AWKWARD, {AWKWARD: [AWKWARD]})]
    )
    page = Page(
        headline=[AWKWARD], warnings=[AWKWARD], sections=[section], pictures={"map": png}, command=AWKWARD
    )
    assert not page.all("script")
    assert page.texts.count(AWKWARD) == 10
    assert page.all("img")[0]["alt"] == AWKWARD
    assert not Page(title=AWKWARD, version=AWKWARD).all("script")


def test_pictures_are_embedded_and_nothing_is_fetched(png):
    page = Page(sections=[Section("Fit", panels=[Panel("map", "A map.", Figure)])], pictures={"map": png})
    (image,) = page.all("img")
    assert base64.b64decode(image["src"].removeprefix("data:image/png;base64,")) == png
    assert (image["width"], image["height"]) == ("30", "20")
    addresses = [
        value for _, given in page.elements for key, value in given.items() if key in ("src", "href")
    ]
    assert all(address.startswith(("data:", "#")) for address in addresses)
    assert not any(sign in page.source for sign in ("://", "url(", "@import"))


def test_a_panel_without_a_picture_is_left_out_with_a_section_of_nothing_else():
    panels = [Panel("map", "A map.", Figure)]
    page = Page(sections=[Section("Kept", ["Words."], panels), Section("Dropped", panels=panels)])
    assert "Kept" in page.texts
    assert not {"Dropped", "A map."} & set(page.texts)


@pytest.mark.parametrize(("rows", "folded"), [(MOST_OPEN_ROWS, 0), (MOST_OPEN_ROWS + 1, 1)])
def test_long_tables_fold_and_numbers_align_right(rows, folded):
    table = Table("Samples", {"ID": ["a"] * rows, "Loci": ["1,200"] * rows})
    page = Page(sections=[Section("Ledger", tables=[table])])
    assert len(page.all("details")) == folded
    assert [cell.get("class") for cell in page.all("td")] == [None, "number"] * rows
