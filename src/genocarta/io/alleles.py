"""Calls whose alleles are labels, never amounts: bases, fragment lengths or codes."""

from collections.abc import Sequence

import numpy as np

from genocarta.data.loci import UNKNOWN_ALLELE
from genocarta.io.call_cells import CallCells
from genocarta.io.calls import NO_COPY, UNCALLED, Calls, Rows, dosage_rows, gather, in_chunks, numbered_rows
from genocarta.kernels.vcf import MAX_ALLELES, MAX_PLOIDY

BAND_ALLELES = ("present", "absent")

#: For each distinct cell, its alleles, with an empty one for each copy that is missing.
Meanings = Sequence[Sequence[str]]


def refuse_doubtful_zero(cells: CallCells, meanings: Meanings, other_code: str) -> None:
    """Stop if allele 0 could stand for no call, as it cannot beside another code and in heterozygotes."""
    labels = {allele for call in meanings for allele in call}
    if "0" not in labels or labels <= {"", "0", "1"}:
        return
    zero = np.array(["0" in call for call in meanings])
    other = np.array([bool(set(call) - {"", "0"}) for call in meanings])
    uncalled = np.array(["" in call for call in meanings])
    heterozygous = (zero[cells.codes].any(axis=2) & other[cells.codes].any(axis=2)).any()
    if not ("1" in labels and heterozygous and uncalled[cells.codes].any()):
        cells.refuse(
            zero,
            "0 may be an allele or the code for a missing call.",
            f"pass --missing-code 0 if it marks missing calls, or --missing-code {other_code} if it "
            "is an allele.",
        )


def _bands(cells: CallCells, meanings: Meanings, labels: list[str]) -> Calls:
    present = "2" if "2" in labels else "1"
    cells.refuse(
        [not set(call) <= {"", str(int(present) - 1), present} for call in meanings],
        "{} is no band, which is written as 0 and 1, or as 1 (absent) and 2 (present).",
        "leave out --kind.",
    )
    values = np.array([present in call if any(call) else -1 for call in meanings], np.int8)
    n_loci, n_samples, _ = cells.codes.shape
    rows = in_chunks(lambda span: dosage_rows(values[cells.codes[span]].max(axis=2), 1), n_loci, n_samples)
    calls = gather(list(rows), n_samples, "bands")
    return Calls("bands", calls.blocks, (f"Took allele {present} as the presence of a band.",))


def labelled_calls(
    cells: CallCells, meanings: Meanings, kind: str | None = None
) -> tuple[Calls, list[tuple[str, ...]]]:
    """The calls, and the alleles seen at each locus, of which the shortest and lowest is counted."""
    n_loci, n_samples, per_call = cells.codes.shape
    labels = sorted({label for call in meanings for label in call} - {""}, key=lambda text: (len(text), text))
    if kind == "bands":
        return _bands(cells, meanings, labels), [BAND_ALLELES] * n_loci
    cells.refuse(
        [len(call) * per_call > MAX_PLOIDY for call in meanings],
        f"{{}} has a ploidy above the limit of {MAX_PLOIDY}.",
        "give pools as a table of frequencies.",
    )
    # After the labels come a place for no copy and one for no call, as NO_COPY and UNCALLED index them.
    n_places = len(labels) + 2
    place_of = {label: place for place, label in enumerate(labels)} | {"": n_places + UNCALLED}
    places = np.full((max(map(len, meanings)), len(meanings)), n_places + NO_COPY)
    for code, call in enumerate(meanings):
        places[: len(call), code] = [place_of[label] for label in call]

    def read(span: slice) -> tuple[Rows, list[tuple[str, ...]]]:
        slots = places.take(cells.codes[span].transpose(2, 0, 1), axis=1).reshape(
            -1, *cells.codes[span].shape[:2]
        )
        np.copyto(slots, n_places + UNCALLED, where=(slots == n_places + UNCALLED).any(axis=0))
        seen = np.zeros((slots.shape[1], n_places), bool)
        slots += n_places * np.arange(len(seen))[:, None]
        seen.ravel()[slots] = True
        rank = np.cumsum(seen[:, :NO_COPY], axis=1) - 1
        if rank.size and rank.max() >= MAX_ALLELES:
            locus = span.start + int(rank[:, -1].argmax())
            cause = f"there are more alleles than the limit of {MAX_ALLELES:,}."
            raise cells.error_at(locus, 0, cause, "remove that locus, or check that it is one.")
        numbers = np.column_stack([rank ^ (rank < 2), np.tile([NO_COPY, UNCALLED], (len(seen), 1))])
        alleles: list[tuple[str, ...]] = [() for _ in seen]
        for locus, place in np.argwhere(seen[:, :NO_COPY]).tolist():
            alleles[locus] += (labels[place],)
        padded = [own + (UNKNOWN_ALLELE,) * (2 - len(own)) for own in alleles]
        return numbered_rows(numbers.astype(np.int16).take(slots).transpose(1, 2, 0)), padded

    rows, alleles = zip(
        *in_chunks(read, n_loci, max(n_samples * per_call * len(places), n_places)), strict=True
    )
    return gather(rows, n_samples), [own for chunk in alleles for own in chunk]
