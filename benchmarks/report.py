"""The size of a report on 50,000 simulated samples, and how fast its map responds in headless Chromium.

Needs playwright, and chromium on PATH.
"""

import shutil
import tempfile
import time
from pathlib import Path

import numpy as np
from playwright.sync_api import sync_playwright

import genocarta
from genocarta.data.map import Map
from genocarta.data.sheet import SampleSheet

SAMPLES, AXES, COLUMNS = 50_000, 10, 12
#: Each is the body of a function of `step`, which is followed by one drawn frame.
ACTIONS = {
    "Move the slider": "set('slider', step, 'input')",
    "Zoom": "map.dispatchEvent(new WheelEvent('wheel', {ctrlKey: true, deltaY: step < 10 ? -10 : 10}))",
    "Type in the search box": "set('search', 'SAMPLE'.slice(0, step % 7), 'input')",
    "Change the colour": "set('colour', step % 10, 'change')",
}
TIMER = """async () => {
    const frame = () => new Promise(requestAnimationFrame);
    const set = (id, value, event) => Object.assign(window[id], {value}).dispatchEvent(new Event(event));
    await frame();
    const start = performance.now();
    for (let step = 0; step < 20; step++) { %s; await frame(); }
    return (performance.now() - start) / 20;
}"""
FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


def write_report(folder: Path) -> Path:
    rng = np.random.default_rng(0)
    ids = tuple(f"SAMPLE_{number:07d}" for number in range(SAMPLES))
    places = rng.uniform([-8, 37], [30, 60], (SAMPLES, 2))
    scores = np.pad(places * [0.7, 1], [(0, 0), (0, AXES - 2)]) + rng.normal(0, 2, (SAMPLES, AXES))
    columns = {"population": tuple(f"P{x // 8:.0f}/{y // 6:.0f}" for x, y in places)}
    columns |= {f"value{number}": tuple(map(str, rng.normal(size=SAMPLES))) for number in range(COLUMNS)}
    genocarta.compare(
        Map(ids=ids, axes=tuple(f"PC{axis + 1}" for axis in range(AXES)), coordinates=scores),
        samples=SampleSheet(ids=ids, coordinates=places, columns=columns, population_column="population"),
        permutations=100,
        out=folder,
    )
    return folder / "report.html"


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        report = write_report(Path(folder))
        print(f"Size: {report.stat().st_size / 1e6:.1f} MB")
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=FLAGS)
        page = browser.new_page(viewport={"width": 1000, "height": 1200})
        start = time.perf_counter()
        page.goto(report.as_uri())
        page.wait_for_selector("#samples td")
        print(f"Open: {time.perf_counter() - start:.1f} s")
        for name, action in ACTIONS.items():
            print(f"{name}: {page.evaluate(TIMER.replace('%s', action)):.0f} ms a frame")


if __name__ == "__main__":
    main()
