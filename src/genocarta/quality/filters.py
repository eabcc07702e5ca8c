"""Choosing the samples and loci that shape a map."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial
from operator import methodcaller

import numpy as np

from genocarta.data.block import AlleleCounts, Block
from genocarta.data.genotypes import Genotypes
from genocarta.data.groups import group_sizes, label_names
from genocarta.data.map import Map
from genocarta.quality.chromosomes import could_be_human_codes, sex_chromosomes
from genocarta.quality.kinship import DEGREES
from genocarta.quality.ledger import PLACED, SET_ASIDE, USED, LocusLedger, SampleLedger
from genocarta.runtime import phrases
from genocarta.runtime.errors import InputError
from genocarta.runtime.options.base import split_commas
from genocarta.runtime.options.groups import Filters
from genocarta.runtime.parallel import map_blocks, sum_blocks

#: A sample with less than this share of the median call rate shapes no axis.
NEARLY_EMPTY = 0.25
MIN_CALLS_TO_PLACE = 50
MIN_SAMPLES = 3

KEPT, FAILED, SEX, UNCALLED, INVARIANT, RARE = range(6)


@dataclass(frozen=True)
class AlleleRule:
    """Which alleles count. A locus needs two that do."""

    min_maf: float = 0
    min_carriers: int = 1
    keep_invariant: bool = False  #: They shape nothing, but a distance is a mean over every locus typed.

    def given(self, options: Filters) -> "AlleleRule":
        """These defaults, unless the options say otherwise."""
        default = AlleleRule() if options.no_filter else self
        rule = AlleleRule(
            default.min_maf if options.min_maf is None else options.min_maf,
            default.min_carriers if options.min_carriers is None else max(1, options.min_carriers),
        )
        return replace(rule, keep_invariant=self.keep_invariant and rule == AlleleRule())

    def keeps(self, counts: AlleleCounts) -> np.ndarray:
        return (counts.carriers >= self.min_carriers) & (counts.frequency >= self.min_maf - 1e-12)


@dataclass(frozen=True, kw_only=True, eq=False)
class Screened:
    used: Genotypes  #: The samples and loci that shape the axes.
    calls: np.ndarray  #: Each used sample's calls at those loci.
    patchy: Genotypes | None  #: Samples to place afterwards, such as nearly empty ones, at the same loci.
    everyone: Genotypes  #: The samples of `used`, then those of `patchy`.
    candidates: Genotypes  #: The samples of `used` at the loci that `rule` was applied to.
    rule: AlleleRule
    samples: SampleLedger
    loci: LocusLedger
    warnings: tuple[str, ...]
    notes: tuple[str, ...] = ()
    sizes: np.ndarray | None = None  #: The samples behind each row of `used`, where rows are populations.
    #: Where relatives were dropped: an ID of `patchy`, an ID of `used` and their kinship.
    kin: tuple[tuple[str, str, float], ...] = ()

    def inherited(self, scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For each of `patchy`: its relatives' `scores` times the genome in common; whether it is a twin."""
        assert self.patchy is not None
        rows = {name: row for part in (self.used, self.patchy) for row, name in enumerate(part.ids)}
        sums = np.zeros((len(self.patchy.ids), scores.shape[1]))
        twins = np.zeros(len(sums), bool)
        for placed, kept, kinship in self.kin:
            twins[rows[placed]] |= kinship >= DEGREES["duplicate"]
            sums[rows[placed]] += 2 * kinship * scores[rows[kept]]
        return sums, twins

    def in_order(self, points: Map) -> Map:
        """A map of the samples used and placed, in the order in which they were read."""
        if self.patchy is None:
            return points
        on_map = set(points.ids)
        return points.with_samples(points.rows_of([name for name in self.samples.ids if name in on_map]))

    def widened(self) -> "Screened":
        """The samples in use at every locus that might pass the rule in some part of them."""
        every = self.candidates
        return replace(self, used=every, everyone=every, patchy=None, calls=count_calls(every))

    def without_loci(self, dropped: np.ndarray, reason: str) -> "Screened":
        """Without the loci in a mask over all those read, even as candidates."""
        used = self.used.with_loci(~dropped)
        calls = _calls_left(used, self.used, self.calls)
        _require_calls(used, calls)
        return replace(
            self,
            used=used,
            calls=calls,
            patchy=self.patchy and self.patchy.with_loci(~dropped),
            everyone=self.everyone.with_loci(~dropped),
            candidates=self.candidates.with_loci(~dropped),
            loci=self.loci.without(self.used.n_loci - used.n_loci, reason),
        )

    def restricted(self, rows: np.ndarray) -> "Screened":
        """Only these samples of one that is `widened`, with the loci judged again."""
        if len(rows) < MIN_SAMPLES:
            raise InputError(
                f"that leaves {phrases.counted(len(rows), 'sample')}, and a map needs {MIN_SAMPLES}.",
                hint="leave out fewer.",
            )
        candidates = self.candidates.with_samples(rows)
        unheld = np.full(len(candidates.loci), UNCALLED)
        used, loci = _passing(candidates, self.rule, unheld, candidates.held())
        calls = _calls_left(used, candidates, self.calls[rows])
        _require_calls(used, calls)
        sizes = None if self.sizes is None else self.sizes[rows]
        whole = replace(self, used=used, everyone=used, candidates=candidates, patchy=None)
        return replace(whole, calls=calls, loci=loci, sizes=sizes)

    def pooled(self, group_of: Mapping[str, str]) -> "Screened":
        """With the allele frequencies of groups in place of the samples in use."""
        groups = [group_of[name] for name in self.used.ids]
        used = self.used.pooled(groups)
        return replace(
            self,
            used=used,
            everyone=used,
            candidates=used,
            calls=count_calls(used),
            rule=AlleleRule(keep_invariant=self.rule.keep_invariant),
            sizes=group_sizes(label_names(groups)[0]),
        )


def _require_calls(genotypes: Genotypes, calls: np.ndarray) -> None:
    if not calls.all():
        raise InputError(
            f"no locus that is left is called in {genotypes.ids[calls.argmin()]}.",
            hint="leave it out with --exclude.",
        )


def count_calls(genotypes: Genotypes) -> np.ndarray:
    return sum_blocks(methodcaller("calls"), genotypes.blocks, "Counting calls")


def _calls_left(kept: Genotypes, whole: Genotypes, calls: np.ndarray) -> np.ndarray:
    """Each sample's calls in some of the loci of `whole`, from its `calls` in all; counts the lesser part."""
    if kept.n_loci == whole.n_loci:
        return calls
    if 2 * kept.n_loci < whole.n_loci:
        return count_calls(kept)
    return calls - count_calls(whole.with_loci(~kept.held()))


def _chromosome_verdicts(genotypes: Genotypes, options: Filters) -> tuple[np.ndarray, list[str]]:
    loci = genotypes.loci
    verdicts, warnings = np.full(len(loci), KEPT), []
    declared = split_commas(options.sex_chromosomes)
    if declared or not (options.no_filter or options.all_chromosomes):
        on_sex = np.array(sex_chromosomes(loci.chromosome_names, declared))[loci.chromosome]
        if on_sex.all():
            warnings.append("Every locus is on a sex chromosome or an organelle, so all were kept.")
        else:
            verdicts[on_sex] = SEX
        if not declared and could_be_human_codes(loci.chromosome_names):
            warnings.append(
                "Chromosomes from 23 up were kept as autosomes. If these are PLINK's codes for the human "
                "X, Y and MT, pass --sex-chromosomes 23,24,25,26."
            )
    if not options.no_filter:
        verdicts[loci.failed_filter] = FAILED
    return verdicts, warnings


def _allele_verdicts(rule: AlleleRule, block: Block) -> np.ndarray:
    counts = block.counts()
    per_locus = partial(np.bincount, counts.locus, minlength=len(block.loci))
    faults = [
        per_locus(counts.called) == 0,
        per_locus(counts.variance) == 0,
        per_locus(rule.keeps(counts)) < 2,
    ]
    return np.select(faults, [UNCALLED, INVARIANT, RARE], KEPT)


def _locus_ledger(verdicts: np.ndarray, rule: AlleleRule) -> LocusLedger:
    reasons = {
        FAILED: "with a FILTER other than PASS or '.'",
        SEX: "on a sex chromosome or an organelle",
        UNCALLED: "with no calls",
        INVARIANT: "invariant" + ", which count only as shared" * rule.keep_invariant,
        RARE: f"with MAF below {rule.min_maf:g} or fewer than {rule.min_carriers} carriers",
    }
    tally = np.bincount(verdicts, minlength=RARE + 1).tolist()
    return LocusLedger(
        read=len(verdicts),
        used=tally[KEPT],
        set_aside={reason: tally[verdict] for verdict, reason in reasons.items() if tally[verdict]},
        min_maf=rule.min_maf,
        min_carriers=rule.min_carriers,
    )


def _passing(
    candidates: Genotypes, rule: AlleleRule, earlier: np.ndarray, read: np.ndarray
) -> tuple[Genotypes, LocusLedger]:
    """The loci that pass `rule`, and the account of those `read`. `earlier` has verdicts on the others."""
    verdicts = earlier.copy()
    judged = map_blocks(partial(_allele_verdicts, rule), candidates.blocks, "Counting alleles")
    for block, found in zip(candidates.blocks, judged, strict=True):
        verdicts[block.loci] = found
    loci = _locus_ledger(verdicts[read], rule)
    if not loci.used:
        reasons = "; ".join(f"{count:,} {reason}" for reason, count in loci.set_aside.items())
        raise InputError(
            f"no locus is left ({reasons}).",
            file=candidates.source,
            hint="lower --min-maf and --min-carriers, or pass --no-filter.",
        )
    return candidates.with_loci((verdicts == KEPT) | (rule.keep_invariant & (verdicts == INVARIANT))), loci


def _too_few_calls(names: list[str], status: str) -> list[str]:
    fate = "placed afterwards" if status == PLACED else "left out"
    number = phrases.counted(len(names), "sample")
    return [f"Too few calls to rely on, so {fate}: {phrases.listed(names)} ({number})."] if names else []


def screen(
    genotypes: Genotypes,
    options: Filters,
    rule: AlleleRule,
    excluded: dict[str, str],
    *,
    placing: bool = True,
    held_out: Mapping[str, str] | None = None,
) -> Screened:
    """Apply the filters, with loci judged again each time samples leave.

    `excluded` gives the reason for each ID that the caller sets aside, and `held_out` for each that is
    to be placed afterwards, as nearly empty samples are. Without `placing`, these are set aside too.
    """
    ids = genotypes.ids
    all_calls = count_calls(genotypes)
    samples = SampleLedger.all_used(ids, all_calls / genotypes.n_loci).noting(excluded, SET_ASIDE)
    by_chromosome, warnings = _chromosome_verdicts(genotypes, options)
    candidates = genotypes.with_loci(by_chromosome == KEPT)
    held = genotypes.held()
    first_active, held_out = samples.having(USED), held_out or {}
    active = first_active[[ids[row] not in held_out for row in first_active]]
    while True:
        if len(active) < MIN_SAMPLES:
            raise InputError(
                f"only {len(active)} of its {phrases.counted(len(ids), 'sample')} can be used.",
                file=genotypes.source,
                hint=f"give at least {MIN_SAMPLES} samples that have calls and are not excluded.",
            )
        used, loci = _passing(candidates.with_samples(active), rule, by_chromosome, held)
        kept = candidates.with_loci(used.held())
        calls = _calls_left(kept, genotypes, all_calls)
        usable = calls[active][calls[active] > 0]
        least = 1 if options.no_filter else max(1, NEARLY_EMPTY * np.median(usable))
        if (calls[active] >= least).all():
            break
        active = active[calls[active] >= least]

    dropped = np.setdiff1d(first_active, active, assume_unique=True)
    placeable = placing & (calls[dropped] >= MIN_CALLS_TO_PLACE)
    few = {
        ids[row]: f"nearly empty: called at {calls[row]:.0f} of the loci used"
        if all_calls[row]
        else "no calls"
        for row in dropped
        if ids[row] not in held_out
    }
    for status, rows in ((PLACED, dropped[placeable]), (SET_ASIDE, dropped[~placeable])):
        names = [ids[row] for row in rows]
        samples = samples.noting({name: held_out.get(name) or few[name] for name in names}, status)
        warnings += _too_few_calls([name for name in names if name in few], status)
    return Screened(
        used=used,
        calls=calls[active],
        patchy=kept.with_samples(dropped[placeable]) if placeable.any() else None,
        everyone=kept.with_samples(np.concatenate([active, dropped[placeable]])),
        candidates=candidates.with_samples(active),
        rule=rule,
        samples=samples,
        loci=loci,
        warnings=tuple(warnings),
    )
