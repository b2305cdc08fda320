"""Greedy modularity communities (Clauset, Newman and Moore 2004)."""

from collections.abc import Sequence
from heapq import heapify, heappop, heappush, heapreplace


def greedy_communities(size: int, edges: Sequence[tuple[int, int]]) -> list[int]:
    """Each node's community, after merging the pair that most raises modularity until no merge raises it.

    These are the merges of networkx's `greedy_modularity_communities`, up to ties. networkx rescores every neighbour
    after a merge, and a speaker has thousands. But growing only lowers a community's gain with a neighbour that it
    gained no edge to, so the old score can stay in the heap as a bound, to be put right if it ever reaches the top.
    """
    stubs = 2 * len(edges)
    links: list[dict[int, int]] = [{} for _ in range(size)]
    for one, other in edges:
        links[one][other] = links[other][one] = 1
    degree = [len(neighbours) for neighbours in links]
    community = list(range(size))
    merges = []

    # An entry is one integer, (loss, node, node) in base `size`, which compares much faster than a tuple.
    pairs = size * size
    heap = [(degree[one] * degree[other] - stubs) * pairs + one * size + other for one, other in edges]
    heapify(heap)
    while heap and heap[0] <= 0:
        bound, pair = divmod(heap[0], pairs)
        kept, gone = divmod(pair, size)
        shared = links[kept].get(gone)
        if shared is None:
            heappop(heap)
            continue
        loss = degree[kept] * degree[gone] - stubs * shared
        if loss != bound:
            heapreplace(heap, loss * pairs + pair)
            continue
        heappop(heap)
        if len(links[kept]) < len(links[gone]):
            kept, gone = gone, kept
        merges.append((gone, kept))
        grown = degree[kept] = degree[kept] + degree[gone]
        kept_links, gone_links = links[kept], links[gone]
        del kept_links[gone], gone_links[kept]
        for neighbour, count in gone_links.items():
            theirs = links[neighbour]
            del theirs[gone]
            shared = theirs[kept] = kept_links[neighbour] = count + theirs.get(kept, 0)
            heappush(heap, (grown * degree[neighbour] - stubs * shared) * pairs + kept * size + neighbour)
        gone_links.clear()

    for gone, kept in reversed(merges):
        community[gone] = community[kept]
    return community
