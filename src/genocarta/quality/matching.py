"""Finding one data set's loci and alleles in another."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from genocarta.data.loci import UNKNOWN_ALLELE, Loci, Locus
from genocarta.quality.chromosomes import bare_name

SAME, SWAPPED, FLIPPED, AMBIGUOUS, ASSUMED, DIFFERENT = range(6)
ABSENT = -1
#: With more than this share of the other SNPs on the opposite strand, A/T and C/G SNPs cannot be trusted.
MOST_FLIPPED = 0.005
_COMPLEMENT = {"A": "T", "C": "G", "G": "C", "T": "A", UNKNOWN_ALLELE: UNKNOWN_ALLELE}

Alleles = tuple[str, ...]
#: For a reference locus: the new locus, and the place of each reference allele among its alleles.
Matches = dict[int, tuple[int, tuple[int, ...]]]


@dataclass(frozen=True, kw_only=True)
class Matching:
    """What became of the reference's loci."""

    by: str  #: "name" or "position".
    reference: int
    used: int
    absent: int
    swapped: int  #: Used, with the alleles in another order.
    flipped: int  #: Used, from the opposite strand.
    assumed: int  #: Used, though a file does not name the alleles.
    numbered: int  #: Used, though the alleles are called only 1 and 2, which may differ between files.
    ambiguous: int  #: A/T or C/G. They are used only if `ambiguous_used`.
    ambiguous_used: bool
    different: int  #: Not used, as their alleles differ.


def _plain(alleles: Alleles) -> Alleles:
    return tuple(str(int(each)) if each.isdecimal() and len(each) < 20 else each.upper() for each in alleles)


def _places(ours: Alleles, theirs: Alleles) -> tuple[int, ...] | None:
    """Where each of our alleles is among theirs, if one list of a SNP's alleles fits within the other."""
    known, their_known = set(ours) - {UNKNOWN_ALLELE}, set(theirs) - {UNKNOWN_ALLELE}
    places = [theirs.index(each) if each in known & their_known else ABSENT for each in ours]
    if not (known <= their_known or their_known <= known):
        return None
    if len(ours) == len(theirs) == 2 and ABSENT in places:  # The allele that is not named is the other one.
        places[places.index(ABSENT)] = 1 - max(places)
    return tuple(places)


def is_ambiguous(alleles: Alleles) -> bool:
    """Whether they read the same on the other strand."""
    return {_COMPLEMENT.get(each) for each in _plain(alleles)} == set(_plain(alleles))


@cache
def compare_alleles(ours: Alleles, theirs: Alleles, snp: bool) -> tuple[int, tuple[int, ...]]:
    """How two lists of a locus's alleles agree, and the place of each of ours in theirs."""
    ours, theirs, in_order = _plain(ours), _plain(theirs), tuple(range(len(ours)))
    if set(ours) == {UNKNOWN_ALLELE} or (snp and set(theirs) == {UNKNOWN_ALLELE}):
        return ASSUMED, in_order
    if not snp:
        named = set(theirs) - {UNKNOWN_ALLELE}
        if 2 * len(named.intersection(ours)) < len(named):  # As when two labs size a fragment differently.
            return DIFFERENT, ()
        return SAME, tuple(theirs.index(each) if each in theirs else ABSENT for each in ours)
    if (places := _places(ours, theirs)) is not None:
        if is_ambiguous(ours):
            return AMBIGUOUS, places
        return SAME if places[0] == 0 else SWAPPED, places
    if set(theirs) <= _COMPLEMENT.keys():
        places = _places(ours, tuple(_COMPLEMENT[each] for each in theirs))
    return (DIFFERENT, ()) if places is None else (FLIPPED, places)


def _keys(loci: Loci, details: list[Locus], by: str) -> Sequence[Hashable]:
    """None for a locus that cannot be told that way."""
    if by == "name":
        return [None if locus.name in ("", ".") else locus.name for locus in details]
    names = [bare_name(name) for name in loci.chromosome_names]
    places = zip(loci.chromosome.tolist(), loci.positions.tolist(), strict=True)
    return [(names[code], position) if position > 0 else None for code, position in places]


def match_loci(
    reference: Loci, wanted: np.ndarray, new: Loci, held: np.ndarray, *, by: str, snp: bool
) -> tuple[Matching, Matches]:
    """For each usable one of the `wanted` loci: the locus among those `held`, and its alleles' places."""
    ours, theirs = reference.details(), new.details()

    def attempt(way: str) -> dict[int, tuple[int, int, tuple[int, ...]]]:
        offered, keys, their_keys = defaultdict(list), _keys(reference, ours, way), _keys(new, theirs, way)
        for locus in np.flatnonzero(held).tolist():
            offered[their_keys[locus]].append(locus)
        found = {}
        for locus in wanted.tolist():
            rivals = offered.get(keys[locus], ()) if keys[locus] is not None else ()
            if len(rivals) == 1:
                verdict, places = compare_alleles(ours[locus].alleles, theirs[rivals[0]].alleles, snp)
                found[locus] = verdict, rivals[0], places
            elif 1 < len(rivals) <= 8:  # A few records may share a position. More is a placeholder.
                (verdict, places, other), runner_up, *_ = sorted(
                    (*compare_alleles(ours[locus].alleles, theirs[each].alleles, snp), each)
                    for each in rivals
                )
                if verdict == DIFFERENT or runner_up[0] != verdict:
                    found[locus] = verdict, other, places
        return found

    def usable(way: str) -> int:
        return sum(verdict != DIFFERENT for verdict, _, _ in attempts[way].values())

    attempts = {
        "position" if by == "position" else "name": attempt("position" if by == "position" else "name")
    }
    if by == "auto" and usable("name") < len(wanted):
        attempts["position"] = attempt("position")
    way = max(attempts, key=lambda way: (usable(way), len(attempts[way])))
    tally = Counter(verdict for verdict, _, _ in attempts[way].values())
    one_strand = tally[FLIPPED] <= MOST_FLIPPED * (tally[SAME] + tally[SWAPPED] + tally[FLIPPED])
    refused = {DIFFERENT} if one_strand else {DIFFERENT, AMBIGUOUS}
    used = {
        locus: (other, places)
        for locus, (verdict, other, places) in attempts[way].items()
        if verdict not in refused
    }
    matching = Matching(
        by=way,
        reference=len(wanted),
        used=len(used),
        absent=len(wanted) - tally.total(),
        swapped=tally[SWAPPED],
        flipped=tally[FLIPPED],
        assumed=tally[ASSUMED],
        numbered=sum(ours[locus].alleles in (("1", "2"), ("2", "1")) for locus in used) * snp,
        ambiguous=tally[AMBIGUOUS],
        ambiguous_used=one_strand,
        different=tally[DIFFERENT],
    )
    return matching, used
