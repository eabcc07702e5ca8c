"""Unlinked markers of diploids: each is one mutation on a genealogy of its own."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import count, islice

import numpy as np

from genocarta.data.genotypes import Genotypes
from genocarta.data.loci import Loci, Locus
from genocarta.data.packed import pack, packed_blocks
from genocarta.runtime import phrases
from genocarta.runtime.errors import InputError
from genocarta.runtime.options.groups import DEFAULT_SEED
from genocarta.runtime.parallel import map_blocks, spans
from genocarta.runtime.progress import track
from genocarta.simulation.genealogies import Genealogies, random_states
from genocarta.simulation.habitat import Habitat

MAX_INDIVIDUALS = 1_000_000
MAX_LOCI = 20_000_000
MAX_CALLS = 8_000_000_000
#: Limits on work count events, not seconds, so that every machine accepts the same requests.
EVENTS_PER_HOUR = 2.5e11
MAX_HOURS = 12
MAX_EVENTS_PER_GENEALOGY = 1e8
BLOCK_EVENTS = 1_000_000
#: The share of genealogies that give a usable marker is judged after this many.
TRIAL_GENEALOGIES = 10_000
_LESS_WORK = "ask for fewer loci, fewer demes, less migration or weaker barriers."


def require_size(individuals: int, loci: int) -> None:
    if individuals > MAX_INDIVIDUALS or loci > MAX_LOCI or individuals * loci > MAX_CALLS:
        raise InputError(
            f"{phrases.loci(loci)} in {phrases.counted(individuals, 'individual')} is too much to simulate.",
            hint=f"ask for up to {MAX_INDIVIDUALS:,} individuals, {MAX_LOCI:,} loci and {MAX_CALLS:,} calls.",
        )


def _require_time(events: float, hint: str) -> None:
    if (hours := events / EVENTS_PER_HOUR) > MAX_HOURS:
        duration = f"{hours:.0f} hours" if hours < 48 else f"{hours / 24:,.0f} days"
        raise InputError(
            f"this would take about {duration} of one core; the limit is {MAX_HOURS} hours.", hint=hint
        )


def _pilot(genealogies: Genealogies, loci: int, seed: int) -> tuple[float, float]:
    """The mean length of a genealogy, and a cap that about a thousandth of all branch length lies past."""
    rng = np.random.default_rng([seed, 0])
    states = random_states(rng, int(np.clip(loci // 8, 64, 2000)))
    limit = MAX_EVENTS_PER_GENEALOGY / genealogies.rate
    first = genealogies.trace(states[:1], limit, timed=False).lengths[0]
    if first > limit:
        raise InputError(
            f"one locus alone takes over {MAX_EVENTS_PER_GENEALOGY:,.0f} moves between demes, "
            "because lineages move far more often than they meet.",
            hint="use fewer demes, less migration or weaker barriers.",
        )
    _require_time(loci * genealogies.events(first), _LESS_WORK)
    parts = map_blocks(
        lambda span: genealogies.trace(states[span], 20 * limit, timed=False).lengths, spans(len(states), 16)
    )
    lengths = np.concatenate(list(parts))
    # When the samples huddle behind a barrier, much of the length is in the rare genealogies that stray
    # past it, which a pilot would miss. Tails are exponential, hence the fives.
    stray = genealogies.stray_lengths(rng, 32, limit / 10).mean()
    return lengths.mean(), max(lengths.mean() + 5 * lengths.std(), lengths.max(), 5 * stray)


def _mutations(
    genealogies: Genealogies, rng: np.random.Generator, tries: int, cap: float | None
) -> np.ndarray:
    """Copies of the new allele in each individual, all 0 where a genealogy got no mutation.

    A point is drawn along `cap` of branch length, and a genealogy that ends short of it is lost. So each
    counts in proportion to its length, as with real SNPs. Without a cap each gets one, as in `ms -s 1`.
    """
    states = random_states(rng, tries)
    reach = genealogies.trace(states).lengths if cap is None else cap
    carriers = genealogies.trace(states, rng.random(tries) * reach, timed=cap is None).carriers
    return carriers[:, 0::2] + carriers[:, 1::2]


def _as_bands(copies: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """2 where either copy gives the band. A mutation is as likely to make a band as to remove one."""
    makes = rng.random((len(copies), 1)) < 0.5
    return np.where(makes, copies > 0, copies < 2) * np.uint8(2)


def _rows(block: Callable[[int], np.ndarray], tries: int, events: float, loci: int) -> Iterator[np.ndarray]:
    """The markers of every block in turn, for as long as enough of the genealogies give one."""
    found = 0
    for number, rows in enumerate(map_blocks(block, count(1), replicates=True), 1):
        found += len(rows)
        if (tried := number * tries) >= TRIAL_GENEALOGIES:
            if found * TRIAL_GENEALOGIES < tried:
                raise InputError(
                    f"only {found:,} of {tried:,} genealogies gave a usable marker.",
                    hint="lower --min-maf, or sample more widely. If the samples are nearly cut off from "
                    "the rest of the habitat, leave the rest out or use --unweighted.",
                )
            _require_time(loci * events * tried / found, f"lower --min-maf, or {_LESS_WORK}")
        yield from rows


def _details(loci: int, bands: bool) -> list[Locus]:
    # Unlinked loci lie a megabase apart, or as far as PLINK's positions allow.
    name, alleles = ("band", ("present", "absent")) if bands else ("snp", ("T", "A"))
    step = min(1_000_000, 2_000_000_000 // loci)
    return [Locus(f"{name}{number}", number * step, alleles) for number in range(1, loci + 1)]


def simulate_genotypes(
    habitat: Habitat,
    demes: np.ndarray,
    loci: int,
    *,
    ids: tuple[str, ...] | None = None,
    seed: int = DEFAULT_SEED,
    min_maf: float = 0,
    bands: bool = False,
    weighted: bool = True,
) -> Genotypes:
    """Genotypes of one diploid from each entry of `demes`, at `loci` unlinked markers that vary.

    Parameters
    ----------
    min_maf : float
        Draw again when the rarer allele (for bands, the rarer state) is below this frequency.
    bands : bool
        Give dominant bands in place of SNPs. A SNP counts its derived allele.
    weighted : bool
        Let mutations fall on genealogies in proportion to their length. Only then does the covariance
        follow from the coalescence times.
    """
    require_size(len(demes), loci)
    genealogies = Genealogies(habitat, np.repeat(demes, 2))
    length, cap = _pilot(genealogies, loci, seed)
    events = genealogies.events(length)
    _require_time(loci * events * (cap / length if weighted else 2), _LESS_WORK)
    tries = int(np.clip(BLOCK_EVENTS / events, 1, 1000))

    def block(number: int) -> np.ndarray:
        rng = np.random.default_rng([seed, number])
        copies = _mutations(genealogies, rng, tries, cap if weighted else None)
        if bands:
            copies = _as_bands(copies, rng)
        counted, total = copies.sum(axis=1, dtype=np.int64), 2 * len(demes)
        return pack(copies[np.minimum(counted, total - counted) >= max(1, min_maf * total - 1e-9)])

    rows = track(islice(_rows(block, tries, events, loci), loci), "Simulating loci", loci)
    packed = np.empty((loci, -(-len(demes) // 4)), np.uint8)
    for locus, row in enumerate(rows):
        packed[locus] = row
    return Genotypes(
        ids=ids or numbered("sim", len(demes)),
        kind="bands" if bands else "snp",
        loci=Loci.from_runs(["1"], [loci], partial(_details, loci, bands)),
        blocks=tuple(packed_blocks(packed, len(demes), np.arange(loci))),
        source="the simulation",
    )


def numbered(prefix: str, total: int) -> tuple[str, ...]:
    """Names that sort in their own order."""
    return tuple(f"{prefix}{number:0{len(str(total))}}" for number in range(1, total + 1))
