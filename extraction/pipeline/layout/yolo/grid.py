"""Completes a grid from the detected cells by clustering their borders, which fills the gaps."""

import numpy as np

# In the size of the smaller cells, along the same axis:
REACH = 0.12  # DBSCAN's epsilon
THINNEST = 0.45
SMALLER_CELLS = 20  # percentile
SUPPORT = 0.35  # of the cells along a border, whose two neighbours each give one sample


def dbscan(values: np.ndarray, reach: float, least: int) -> list[np.ndarray]:
    """Cluster values in one dimension by DBSCAN. The clusters come in rising order."""
    values = np.sort(values)
    neighbours = np.searchsorted(values, values + reach, "right") - np.searchsorted(values, values - reach)
    cores = values[neighbours >= least]
    chains = np.split(cores, np.flatnonzero(np.diff(cores) > reach) + 1) if cores.size else []
    return [values[(values >= chain[0] - reach) & (values <= chain[-1] + reach)] for chain in chains]


def find_edges(cells: np.ndarray, axis: int) -> list[float]:
    """Find the borders of columns (axis 0) or rows (axis 1), from boxes of left, top, right, bottom."""
    starts, ends = cells[:, axis], cells[:, axis + 2]
    small = float(np.percentile(ends - starts, SMALLER_CELLS))
    middles = (starts + ends)[:, None] / 2
    abreast = float(np.median(((starts < middles) & (middles < ends)).sum(axis=1)))
    clusters = dbscan(np.concatenate([starts, ends]), REACH * small, max(2, round(SUPPORT * abreast)))
    edges: list[float] = []
    for cluster in sorted(clusters, key=len, reverse=True):
        edge = float(np.median(cluster))
        if all(abs(edge - other) > THINNEST * small for other in edges):
            edges.append(edge)
    return sorted(edges)
