"""What a report says of the test for a shared history."""

from genocarta.report.null_wording import range_text
from genocarta.report.sections import Panel, Section, figure
from genocarta.runtime.phrases import p_text
from genocarta.spatial.null.shared_history import SharedHistory

_METHOD = (
    "The similarity was also tested against pairs of maps drawn independently from a model of distance "
    "decay fitted to each study."
)


def history_section(history: SharedHistory) -> Section:
    more = history.p_value <= 0.05
    answer = (
        f"The two maps are {'more' if more else 'no more'} alike than shared geography would make them "
        f"(t = {history.t.observed:.3f} against {range_text(history.t)}, {p_text(history.p_value)})."
    )
    caveat = (
        "A common history would do this, and so would a barrier or a coast that shaped both independently."
        if more
        else "That does not rule out a common history, which may have left little trace in these axes."
    )
    method = (
        "The range is the middle 95% of t between maps drawn independently from each study's spatial null, "
        "and bent at random as far as the observed map departs from it."
    )
    panel = Panel(
        "shared_history",
        "The similarity of maps drawn independently from the two nulls, with the observed value marked.",
        figure("null", "t_histogram", history.t, "Pairs of maps (%)"),
    )
    return Section(
        "Shared history or shared geography?",
        [answer, caveat],
        [panel],
        details=[method],
        methods=[_METHOD],
        headline=[answer],
    )
