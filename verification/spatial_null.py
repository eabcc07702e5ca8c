"""Measure the spatial null's false flags and power on simulated studies, through `genocarta.null`.

    python verification/spatial_null.py [--cache FOLDER]

It prints the tables of docs/spatial-null.md and exits with 1 if a target is missed. The thresholds were
chosen with --seeds 1, so other seeds give a fair test.
"""

import argparse
import json
import re
import sys
import time
import zlib
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from generators.null_scenarios import DEPARTURES, INDEPENDENT, NULLS, OTHERS, SHARING, Scenario, Source
from generators.study import Study

import genocarta

#: Studies this large take seconds each, so a third as many are drawn.
_SLOW = r"00 samples"
Check = tuple[str, float, float, float]  # What is measured, its value, and the least and most allowed.


def analysed(study: Study) -> genocarta.Result:
    return genocarta.null(study.genotypes(), samples=study.sheet(), threads=1, **study.options)


def outcome(scenario: Scenario, source: Source) -> dict:
    study = scenario.make(source)
    null = analysed(study).spatial_null
    worst = max(null.components, key=lambda each: each.excess or 0)
    named, planted = {each.sample for each in null.misplaced}, {study.ids[row] for row in study.migrants}
    return {
        "flagged": worst.departs,
        "withheld": bool(null.withheld),
        "excess": worst.excess or np.nan,
        "hint": worst.hint,
        "planted": len(planted),
        "caught": len(named & planted),
        "alarm": bool(named - planted),
        "ratio": null.anisotropy.ratio if null.anisotropy else np.nan,
        "t": null.expected_t.observed,
        "t_inside": null.expected_t.range[0] <= null.expected_t.observed <= null.expected_t.range[1],
        "t_error": null.expected_t.observed - null.expected_t.median,
    }


def pair_outcome(make: Callable[[Source], tuple[Study, Study]], source: Source) -> dict:
    ours, theirs = map(analysed, make(source))
    result = genocarta.compare(ours, to=theirs, permutations=99, threads=1)
    return {
        "t": result.procrustes.t,
        "shuffled": result.procrustes.p_value <= 0.05,
        "shared": result.shared_history.p_value <= 0.05,
    }


def measure(jobs: dict[str, Callable[[Source], dict]], options: argparse.Namespace) -> dict[str, dict]:
    """Each job's outcomes, as an array for each thing measured."""
    log, start, found = options.cache / f"outcomes {options.seeds}.jsonl", time.monotonic(), {}
    earlier = map(json.loads, log.read_text().splitlines()) if options.resume and log.exists() else ()
    done = {(name, number): values for name, number, values in earlier}
    with log.open("a" if options.resume else "w") as stream:
        for name, job in jobs.items():
            numbers = range(-(-options.studies // 3) if re.search(_SLOW, name) else options.studies)
            for number in (each for each in numbers if (name, each) not in done):
                if time.monotonic() - start > options.seconds:
                    print(f"Out of time at: {name}. Carry on with --resume.")
                    sys.exit(3)
                rng = np.random.default_rng([options.seeds, zlib.crc32(name.encode()), number])
                done[name, number] = job(Source(options.cache, options.seeds, rng))
                print(json.dumps([name, number, done[name, number]]), file=stream, flush=True)
            rows = [done[name, number] for number in numbers]
            found[name] = {key: np.array([row[key] for row in rows]) for key in rows[0]}
    return found


def print_table(headings: list[str], rows: list[list[object]]) -> None:
    for row in [headings, ["---"] * len(headings), *rows] * bool(rows):
        print(f"| {' | '.join(map(str, row))} |")
    print()


def count(flags: np.ndarray) -> str:
    return f"{flags.sum()}/{len(flags)}"


def excesses(found: dict) -> str:
    values = found["excess"][~found["withheld"]]
    if not len(values):
        return "no verdict"
    withheld = f"; {found['withheld'].sum()} without a verdict" * bool(found["withheld"].any())
    low, middle, high = (
        f"{each:.2f}" if each < 10 else f"{each:.0f}" for each in np.quantile(values, [0, 0.5, 1])
    )
    return f"{middle} ({low} to {high}){withheld}"


def pooled(found: list[dict], key: str) -> np.ndarray:
    return np.concatenate([each[key] for each in found])


def report_nulls(found: dict[str, dict]) -> Iterator[Check]:
    nulls = {each.name: found[each.name] for each in NULLS if each.name in found}
    if not nulls:
        return
    everything = {key: pooled(list(nulls.values()), key) for key in next(iter(nulls.values()))}
    print_table(
        ["Distance alone", "Flagged", "Largest excess", "A sample flagged", "t in its range", "t - median"],
        [
            [
                name,
                count(it["flagged"]),
                excesses(it),
                count(it["alarm"]),
                count(it["t_inside"]),
                f"{np.median(it['t_error']):+.3f}",
            ]
            for name, it in (nulls | {"All": everything}).items()
        ],
    )
    yield "null studies flagged", everything["flagged"].mean(), 0, 0.02
    yield "null studies without a verdict", everything["withheld"].mean(), 0, 0.02
    yield "null studies with a sample flagged", everything["alarm"].mean(), 0, 0.05


def report_departures(found: dict[str, dict]) -> Iterator[Check]:
    rows, hints, checks = [], [], []
    for scenario in (each for each in DEPARTURES if each.name in found):
        it = found[scenario.name]
        given = it["hint"][it["flagged"]]
        hints.append(given == scenario.hint)
        hint = count(hints[-1]) * bool(len(given))
        caught = f"{it['caught'].sum()}/{it['planted'].sum()}" * bool(it["planted"].any())
        rows.append([scenario.name, count(it["flagged"]), excesses(it), hint, caught, count(it["alarm"])])
        checks += [(f"power: {scenario.name}", it["flagged"].mean(), scenario.power, 1)] * bool(
            scenario.power
        )
    headings = ["More than distance", "Flagged", "Largest excess", "Hint right", "Migrants caught"]
    print_table([*headings, "Another sample flagged"], rows)
    yield from checks
    if any(map(len, hints)):
        yield "hints right", np.concatenate(hints).mean(), 0.9, 1
    if with_migrants := [it for it in found.values() if np.any(it.get("planted"))]:
        caught, planted = (pooled(with_migrants, key).sum() for key in ("caught", "planted"))
        yield "migrants caught", caught / planted, 0.95, 1


def report_others(found: dict[str, dict]) -> None:
    others = {each.name: found[each.name] for each in OTHERS if each.name in found}
    print_table(
        ["Neither", "Flagged", "Largest excess", "Median t", "t in its range", "Median anisotropy"],
        [
            [
                name,
                count(it["flagged"]),
                excesses(it),
                f"{np.median(it['t']):.2f}",
                count(it["t_inside"]),
                f"{np.median(it['ratio']):.1f}".replace("nan", ""),
            ]
            for name, it in others.items()
        ],
    )


def report_pairs(found: dict[str, dict]) -> Iterator[Check]:
    pairs = {name: found[name] for name in INDEPENDENT | SHARING if name in found}
    print_table(
        ["Two species", "Median t", "Shuffling rejects", "More than shared geography"],
        [
            [name, f"{np.median(it['t']):.3f}", count(it["shuffled"]), count(it["shared"])]
            for name, it in pairs.items()
        ],
    )
    if independent := [it for name, it in pairs.items() if name in INDEPENDENT]:
        yield (
            "independent species that pass for sharing a history",
            pooled(independent, "shared").mean(),
            0,
            0.1,
        )


def passes(checks: list[Check]) -> bool:
    for name, value, least, most in checks:
        target = f"at least {least:.0%}" if least else f"at most {most:.0%}"
        print(f"{'ok' if least <= value <= most else 'MISSED':6} {name}: {value:.1%} ({target})")
    return all(least <= value <= most for _, value, least, most in checks)


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--cache", type=Path, help="a folder in which to keep pools and outcomes")
    parser.add_argument("--seeds", type=int, default=2, help="which set of pools and draws")
    parser.add_argument("--studies", type=int, default=20, help="how many to draw for each scenario")
    parser.add_argument("--only", default="", help="a pattern that scenarios' names must hold")
    parser.add_argument("--seconds", type=float, default=np.inf, help="stop after so long, with exit code 3")
    parser.add_argument("--resume", action="store_true", help="keep the outcomes already in the cache")
    options = parser.parse_args()
    jobs = {each.name: partial(outcome, each) for each in NULLS + DEPARTURES + OTHERS}
    jobs |= {name: partial(pair_outcome, make) for name, make in (INDEPENDENT | SHARING).items()}
    with TemporaryDirectory() as scratch:
        options.cache = options.cache or Path(scratch)
        options.cache.mkdir(parents=True, exist_ok=True)
        found = measure({name: job for name, job in jobs.items() if re.search(options.only, name)}, options)
    checks = [*report_nulls(found), *report_departures(found), *report_pairs(found)]
    report_others(found)
    return 0 if passes(checks) else 1


if __name__ == "__main__":
    sys.exit(main())
