"""The structured coalescent, without the tree: a genealogy is followed back only as far as its mutation."""

import numpy as np

from genocarta.kernels.compile import inlined, kernel
from genocarta.kernels.permutations import _GOLDEN, _mix


@inlined
def _uniform(state: np.uint64) -> float:
    return np.int64(_mix(state) >> np.uint64(11)) * 2.0**-53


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
    odds: np.ndarray,
    targets: np.ndarray,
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
    copies, ways, interval = len(origins), odds.shape[1], 1 / rate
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
                wait = 1 / total
                if timed:
                    state += _GOLDEN
                    wait *= -np.log(1 - _uniform(state))
                length += live * wait
                height += wait
                event = _uniform(state + _GOLDEN) * total
                state += _GOLDEN + _GOLDEN
                choice = _uniform(state)
                if length > limit:
                    carried = carriers[genealogy]
                    carried[name[int(choice * live)]] = 1
                    for merger in range(live, copies):
                        carried[child[merger]] = carried[parent[merger]]
                    break

                merging = event < pairs
                if merging:
                    while at_least[fullest] == 0:
                        fullest -= 1
                    level, skipped = fullest + 1, int(event)
                    while skipped >= 0:
                        level -= 1
                        skipped -= np.int64(at_least[level] - at_least[level + 1]) * level * (level - 1)
                    choice *= at_least[level] - at_least[level + 1]
                    here = there = order[at_least[level + 1] + int(choice)]
                    choice = (choice - int(choice)) * level
                    first, second = int(choice), int((choice - int(choice)) * (level - 1))
                    mover = members[first, here]
                    child[live - 1] = name[mover]
                    parent[live - 1] = name[members[second + (second >= first), here]]
                else:
                    mover = np.uint32(min(int((event - pairs) * interval), live - 1))
                    here, way = home[mover], np.uint32(choice * ways)
                    there = targets[here, way, np.uint32(choice * ways - way >= odds[here, way])]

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
    odds: np.ndarray,
    targets: np.ndarray,
    rate: float,
    timed: bool,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Follow a genealogy for each random state until it ends, or its total length passes its limit.

    In the second case a mutation falls there. Returns the lengths and heights reached, and which of the
    gene copies (two or more, sampled in the demes `origins`) carry each mutation: none if there was none.

    Every lineage tries to move at `rate`, by a way chosen uniformly. It goes to `targets[deme, way, 0]`
    with probability `odds[deme, way]`, or else to `targets[deme, way, 1]`. Unless `timed`, every wait
    lasts as long as it is expected to, which is faster and changes no expected length.
    """
    # Under symmetric migration no deme expects more lineages than the fullest began with, and the chance
    # of passing this bound is below 1e-40.
    seats = 2 * np.bincount(origins).max() + 128
    lengths, heights = np.empty((2, len(states)))
    carriers = np.zeros((len(states), len(origins)), np.uint8)
    scratch = [
        np.empty(shape, np.uint32) for shape in ((5, len(origins)), (3, len(odds)), (seats, len(odds)), seats)
    ]
    _trace(
        states,
        limits,
        origins.astype(np.uint32),
        odds,
        targets,
        rate,
        timed,
        *scratch,
        lengths,
        heights,
        carriers,
    )
    return lengths, heights, carriers
