"""What a report says of samples that fit another site better than their own."""

import numpy as np

from genocarta.geography.projections import Projection
from genocarta.geography.sphere import position_text
from genocarta.report.sections import Panel, Section, Table, figure
from genocarta.runtime.phrases import counted, listed
from genocarta.spatial.null.result import Screen

_RUNNERS_UP, _MOST_SHOWN = 5, 50


def _columns(screen: Screen, order: np.ndarray) -> dict[str, object]:
    best = screen.best[order]
    x, y, distance = ("x", "y", "distance") if screen.planar else ("longitude", "latitude", "distance_km")
    return {
        "sample": [screen.ids[row] for row in order],
        "gain": screen.gain[order],
        "flagged": np.where(screen.flagged[order], "yes", "no").tolist(),
        "best_site": [screen.ids[row] for row in best],
        f"best_{x}": screen.locations[best, 0],
        f"best_{y}": screen.locations[best, 1],
        distance: screen.distances[order],
    }


def _table(screen: Screen, rows: np.ndarray, noun: str) -> Table:
    places = screen.locations[screen.best[rows]]
    return Table(
        "The gain is the share of the error in predicting its genotypes that the best site saves",
        {
            noun.capitalize(): [screen.ids[row] for row in rows],
            "Gain": [f"{gain:.3f}" for gain in screen.gain[rows]],
            "Flagged": ["yes" if flagged else "no" for flagged in screen.flagged[rows]],
            "Fits best at the site of": [screen.ids[row] for row in screen.best[rows]],
            "Which is at": [f"{x:g}, {y:g}" if screen.planar else position_text((x, y)) for x, y in places],
            "Distance" if screen.planar else "Distance (km)": [
                format(distance, ",.0f" if distance >= 100 else ".3g") for distance in screen.distances[rows]
            ],
        },
    )


def misplaced_section(screen: Screen, projection: Projection | None, noun: str) -> Section:
    order, flagged = screen.ranking, int(screen.flagged.sum())
    shown = order[: min(flagged + _RUNNERS_UP, np.count_nonzero(screen.gain), _MOST_SHOWN)]
    everyone = counted(len(order), noun)
    sentence = f"None of the {everyone} fits a distant site clearly better than its own."
    if flagged:
        names = listed(screen.ids[row] for row in order[:flagged])
        fit = (
            "fit a distant site better than their own"
            if flagged > 1
            else "fits a distant site better than its own"
        )
        sentence = f"{flagged:,} of the {everyone} {fit}, as after a migration or a wrong label: {names}."
    caption = f"Each arrow runs from where a {noun} was taken to the site that its genotypes fit best."
    draw = figure("misplaced", "misplaced_map", screen, shown, projection)
    return Section(
        "Out of place?",
        [sentence] * bool(flagged),
        [Panel("misplaced", caption, draw, on_request=not flagged)],
        [_table(screen, shown, noun)],
        details=[] if flagged else [sentence],
        headline=[sentence] * bool(flagged),
        files={"misplaced": _columns(screen, order)},
    )
