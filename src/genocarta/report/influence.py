"""What a report says of the map without each group."""

from collections.abc import Sequence

from genocarta.report.sections import Panel, Section, Table, cells, figure, numbers_of
from genocarta.runtime import phrases
from genocarta.stability.influence import LeftOut


def influence_section(found: Sequence[LeftOut], t: float) -> Section:
    numbers = numbers_of(found, "samples", "loci", "t_to_full", "t_to_geography", "change")
    names, done = [each.group for each in found], [each for each in found if not each.problem]
    answers = []
    if done:
        shaping = min(done, key=lambda each: each.t_to_full or 0)
        misfit = max(done, key=lambda each: each.change or 0)
        answers = [
            f"Leaving out {shaping.group} changes the map most: t = {shaping.t_to_full:.4f} to the full map.",
            f"The match with geography is best without {misfit.group}: t = {misfit.t_to_geography:.3f}.",
        ]
    table = {
        "Left out": names,
        "Samples": cells(numbers["samples"], ",.0f"),
        "t to the full map": cells(numbers["t_to_full"], ".4f"),
        "t to geography": cells(numbers["t_to_geography"], ".4f"),
        "Change": cells(numbers["change"], "+.4f"),
    }
    caption = "The map redone without each group: its similarity to geography, and to the full map."
    return Section(
        "Groups left out",
        [f"Left out each of {phrases.counted(len(found), 'group')} in turn, and redid the map."],
        [Panel("influence", caption, figure("influence", "influence_plot", done, t))] * bool(done),
        [Table("The map without each group", table)],
        headline=answers,
        methods=[
            f"We left out each of {phrases.counted(len(found), 'group')} in turn, redid the map, and "
            "compared it with the full map and with geography by t."
        ],
        files={"influence": {"group": names, **numbers, "problem": [each.problem or "" for each in found]}},
    )
