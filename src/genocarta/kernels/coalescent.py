"""The structured coalescent, without the tree: a genealogy is followed back only as far as its mutation."""

from typing import Any

import numpy as np

from genocarta.kernels.compile import inlined, kernel

#: A move that leads to the deme `first` with probability `odds` / 2**32, or else to `second`.
WAY = np.dtype([("odds", np.uint32), ("first", np.uint32), ("second", np.uint32)])
GOLDEN = np.uint64(0x9E3779B97F4A7C15)


@inlined
def mix(state: np.uint64) -> np.uint64:
    """Random bits from a state that grows by GOLDEN for each draw (SplitMix64)."""
    state = (state ^ state >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    state = (state ^ state >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return state ^ state >> np.uint64(31)


@inlined
def _uniform(bits: np.uint64) -> float:
    return np.int64(bits >> np.uint64(11)) * 2.0**-53


@inlined
def _below(bits: np.uint64, count: int) -> np.uint64:
    """A whole number below `count`, from the upper half of the bits."""
    return (bits >> np.uint64(32)) * np.uint64(count) >> np.uint64(32)


@inlined
def _move_to(order: np.ndarray, rank: np.ndarray, deme: int, place: int) -> None:
    other, old = order[place], rank[deme]
    order[old], rank[other] = other, old
    order[place], rank[deme] = deme, place


@kernel
def _trace(
    states: np.ndarray,
    limits: np.ndarray,
    origins: np.ndarray,
    ways: np.ndarray,
    rate: float,
    timed: bool,
    by_lineage: np.ndarray,
    by_deme: np.ndarray,
    members: np.ndarray,
    at_least: np.ndarray,
    lengths: np.ndarray,
    heights: np.ndarray,
    carriers: np.ndarray,
) -> None:
    # `order` lists the demes from the fullest down, and its first `at_least[k]` hold k or more lineages.
    # That is kept only for k >= 2, so the usual move, from one empty place to another, is cheap.
    home, seat, name, child, parent = (
        by_lineage[0],
        by_lineage[1],
        by_lineage[2],
        by_lineage[3],
        by_lineage[4],
    )
    held, order, rank = by_deme[0], by_deme[1], by_deme[2]
    # Until all the copies are seated, the loop only adds one to its deme.
    copies, width = len(origins), np.uint64(len(ways) // len(held))
    for genealogy in range(len(states)):
        state, limit = states[genealogy], limits[genealogy]
        for deme in range(len(held)):
            held[deme], order[deme], rank[deme] = 0, deme, deme
        for level in range(len(at_least)):
            at_least[level] = 0
        live = pairs = fullest = 0  # Ordered pairs that share a deme; each coalesces at rate 1.
        length = height = 0.0
        seated = False
        while True:
            if not seated:
                mover, there = np.uint32(live), origins[live]
                name[live] = live
                live += 1
                seated = live == copies
            else:
                total = pairs + live * rate
                wait, merge_below = 1 / total, np.uint64(np.int64(pairs / total * 2.0**32))
                while True:  # Through the moves of a lone lineage to an empty deme, which change no rate.
                    state += GOLDEN
                    bits = mix(state)
                    state += GOLDEN
                    more = mix(state)
                    waited = wait
                    if timed:
                        state += GOLDEN
                        waited *= -np.log(1 - _uniform(mix(state)))
                    length += live * waited
                    height += waited
                    mover = np.uint32(_below(bits, live))
                    here = home[mover]
                    way = ways[here * width + _below(more, width)]
                    there = way.first if np.uint32(more) < way.odds else way.second
                    merging = np.uint32(bits) < merge_below
                    if merging or length > limit or (held[here] ^ 1) | held[there]:
                        break
                    held[here], held[there], members[0, there], home[mover] = 0, 1, mover, there

                if length > limit:
                    carried = carriers[genealogy]
                    carried[name[mover]] = 1
                    for merger in range(live, copies):
                        carried[child[merger]] = carried[parent[merger]]
                    break
                if merging:
                    while at_least[fullest] == 0:
                        fullest -= 1
                    level, skipped = fullest + 1, int(_uniform(more) * pairs)
                    while skipped >= 0:
                        level -= 1
                        demes: Any = np.int64(at_least[level] - at_least[level + 1])
                        skipped -= demes * level * (level - 1)
                    fuller = at_least[level + 1]
                    here = order[fuller + _below(bits, at_least[level] - fuller)]
                    state += GOLDEN
                    bits = mix(state)
                    first, second = _below(bits, level), _below(bits << np.uint64(32), level - 1)
                    mover = members[first, here]
                    child[live - 1] = name[mover]
                    parent[live - 1] = name[members[second + np.uint64(second >= first), here]]

                left = held[here] - 1
                held[here] = left
                if left:
                    pairs -= 2 * left
                    last = members[left, here]
                    members[seat[mover], here], seat[last] = last, seat[mover]
                    at_least[left + 1] -= 1
                    _move_to(order, rank, here, at_least[left + 1])
                if merging:
                    live -= 1
                    if live == 1:
                        break
                    if mover != live:
                        home[mover], seat[mover], name[mover] = home[live], seat[live], name[live]
                        members[seat[mover], home[mover]] = mover
                    continue

            found = held[there]
            members[found, there], home[mover], seat[mover], held[there] = mover, there, found, found + 1
            if found:
                pairs += 2 * found
                fullest = max(fullest, found + 1)
                _move_to(order, rank, there, at_least[found + 1])
                at_least[found + 1] += 1
        lengths[genealogy], heights[genealogy] = length, height


def trace(
    states: np.ndarray,
    limits: np.ndarray,
    origins: np.ndarray,
    ways: np.ndarray,
    rate: float,
    timed: bool,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Follow a genealogy for each random state until it ends, or its total length passes its limit.

    In the second case a mutation falls there. Returns the lengths and heights reached, and which of the
    gene copies (two or more, sampled in the demes `origins`) carry each mutation: none if there was none.

    Every lineage tries to move at `rate`, by one of its deme's row of `ways`, chosen uniformly. Unless
    `timed`, every wait lasts as long as it is expected to, which is faster and changes no expected length.
    """
    # Under symmetric migration no deme expects more lineages than the fullest began with, and the chance
    # of passing this bound is below 1e-40.
    seats = 2 * np.bincount(origins).max() + 128
    lengths, heights = np.empty((2, len(states)))
    carriers = np.zeros((len(states), len(origins)), np.uint8)
    scratch = [
        np.empty(shape, np.uint32) for shape in ((5, len(origins)), (3, len(ways)), (seats, len(ways)), seats)
    ]
    _trace(
        states,
        limits,
        origins.astype(np.uint32),
        ways.ravel(),
        rate,
        timed,
        *scratch,
        lengths,
        heights,
        carriers,
    )
    return lengths, heights, carriers
