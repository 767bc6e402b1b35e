"""The baseline of speed.py: a learning curve from the quickest batch method that we know of.

    python benchmarks/svd_refits.py WORDS.txt

At each of 50 points it counts the bigrams so far, reduces each word's neighbours to 50 dimensions by SVD, and
makes 45 clusters by k-means, weighted by frequency. It stores and scores nothing.
"""

import sys
from collections import defaultdict
from itertools import count
from pathlib import Path

import numpy as np
from scipy import sparse
from sklearn.cluster import KMeans
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

POINTS, DIMENSIONS, CLUSTERS, RESTARTS = 50, 50, 45, 10
EDGE = "<edge>"


def read_tokens(path: Path) -> np.ndarray:
    """Words are numbered as they first occur. The edge of an utterance is 0."""
    words = f"\n{path.read_text('utf-8').strip()}".replace("\n", f" {EDGE} ").split()
    return np.fromiter(map(defaultdict(count().__next__).__getitem__, words), np.int32, len(words))


def cluster(tokens: np.ndarray, clusters: int = CLUSTERS, seed: int = 0) -> np.ndarray:
    """A cluster for each word from 1 on."""
    counts = np.bincount(tokens)
    bigrams = sparse.csr_array((np.ones(len(tokens) - 1), (tokens[:-1], tokens[1:])), (len(counts),) * 2)
    # Canonical correlation on square roots, so that common words don't decide everything.
    scale = sparse.diags_array(counts**-0.25)
    following = scale @ bigrams.sqrt() @ scale
    neighbours = sparse.hstack([following, following.T], format="csr")
    directions, strengths, _ = randomized_svd(neighbours, DIMENSIONS, random_state=seed)
    vectors = normalize(directions[1:] * strengths)
    return KMeans(clusters, n_init=RESTARTS, random_state=seed).fit_predict(vectors, sample_weight=counts[1:])


if __name__ == "__main__":
    heard = read_tokens(Path(sys.argv[1]))
    for point in range(1, POINTS + 1):
        cluster(heard[: len(heard) * point // POINTS])
