"""What a report says of a consensus of maps."""

import numpy as np

from genocarta.comparison.consensus import Consensus
from genocarta.report.comparison import NOT_SHARED_HISTORY
from genocarta.report.sections import Panel, Section, Table, cells, figure
from genocarta.runtime.phrases import counted


def consensus_section(found: Consensus) -> Section:
    t, numbers = found.t_to_consensus, [str(number + 1) for number in range(len(found.maps))]
    answer = (
        f"The {len(t)} maps match their consensus of {found.n:,} points with t from {t.min():.3f} "
        f"to {t.max():.3f}, and each other with t from {np.nanmin(found.pairwise_t):.3f} "
        f"to {np.nanmax(found.pairwise_t[np.triu_indices(len(t), 1)]):.3f}."
    )
    sentences = [
        *(
            f"{name}: t = {each:.3f} to the consensus."
            for name, each in zip(found.maps[:10], t, strict=False)
        ),
        "Each map helps to make the consensus, so even unrelated maps match it; judge by the pairs.",
        NOT_SHARED_HISTORY,
    ]
    columns = {
        "Map": [f"{number}. {name}" for number, name in zip(numbers, found.maps, strict=True)],
        "Points": [f"{count:,}" for count in found.points],
        "t to consensus": cells(t, ".3f"),
    }
    for number, row in zip(numbers, found.pairwise_t, strict=True):
        columns[f"t to {number}"] = cells(row, ".3f")
    layer, point = np.nonzero(~np.isnan(found.fitted[:, :, 0]))
    return Section(
        "The consensus",
        sentences,
        [
            Panel(
                "consensus",
                "The consensus, with a line from each point to where each map puts it.",
                figure("consensus", "consensus_map", found),
            )
        ],
        [Table("Similarity of the maps", columns)],
        headline=[answer],
        methods=[
            f"We found the consensus of {len(t)} maps on {found.n:,} points in "
            f"{counted(found.fitted.shape[2], 'dimension')} by generalised Procrustes analysis (Gower 1975), "
            "allowing reflection and scaling. Similarity is t = √(1 − D) (Wang et al. 2010), on the points "
            "that two maps share."
        ],
        files={
            "similarity": {
                "map": found.maps,
                "points": found.points,
                "t_to_consensus": t,
                **dict(zip(found.maps, found.pairwise_t, strict=True)),
            },
            "aligned_maps": {
                "map": [found.maps[each] for each in layer],
                "sample": [found.map.ids[each] for each in point],
                **dict(zip(found.map.axes, found.fitted[layer, point].T, strict=True)),
            },
        },
    )
