"""The method of the R package IsingFit, as a baseline for `fit ising`.

Each spin gets a path of l1 logistic regressions on the standardised others, and keeps the fit of least EBIC.
Run this file to check it against the same method built on scikit-learn.
"""

import numpy as np

from symrep.fitting.neighbourhoods import Neighbourhoods
from symrep.models.ising.losses import margin_loss

GAMMA = 0.25
STEPS = 100
# A node's path is left once its EBIC has not fallen for this many steps, or has risen by this much.
PATIENCE = 30
HOPELESS = 40


def path_of_lams(spins: np.ndarray) -> np.ndarray:
    """As glmnet's default: geometric, down from where a node's first coupling enters. A row for each step."""
    N, M = spins.shape
    correlations = np.corrcoef(spins) - np.eye(N)
    highest = np.abs(correlations).max(axis=1) * spins.std(axis=1)
    return np.outer(np.geomspace(1, 1e-4 if M > N else 1e-2, STEPS), highest)


def ebic(spins: np.ndarray, predictors: np.ndarray, couplings: np.ndarray, N: int) -> np.ndarray:
    price = np.log(spins.shape[-1]) + 2 * GAMMA * np.log(N - 1)
    return 2 * np.logaddexp(0, -2 * spins * predictors).sum(axis=-1) + price * (couplings != 0).sum(axis=-1)


def ising_fit(spins: np.ndarray) -> np.ndarray:
    """The couplings, with a row for each node's regression."""
    is_allowed = np.abs(spins.sum(axis=1)) < spins.shape[1] - 2  # IsingFit wants each value twice
    couplings = np.zeros((len(spins),) * 2)
    couplings[np.ix_(is_allowed, is_allowed)] = _least_ebic(spins[is_allowed])
    return couplings


def _least_ebic(spins: np.ndarray) -> np.ndarray:
    N = len(spins)
    regressions = Neighbourhoods(spins, margin_loss("logistic"), {}, fields=True)
    best, least, waited = np.zeros((N, N)), np.full(N, np.inf), np.zeros(N)
    for lams in path_of_lams(spins):
        penalties = np.outer(np.where(waited < PATIENCE, lams, np.inf), spins.std(axis=1))
        couplings, fields = regressions.fit(penalties, 1e-7)
        criteria = ebic(spins, couplings @ spins + fields[:, None], couplings, N)
        is_better = criteria < least
        best[is_better], least[is_better] = couplings[is_better], criteria[is_better]
        waited = np.where(criteria > least + HOPELESS, PATIENCE, np.where(is_better, 0, waited + 1))
        if waited.min() >= PATIENCE:
            break
    return best


def by_scikit_learn(spins: np.ndarray) -> np.ndarray:
    """The same, along the whole of each path."""
    from sklearn.linear_model import LogisticRegression

    (N, M), deviations = spins.shape, spins.std(axis=1)
    standardised = (spins.T - spins.mean(axis=1)) / deviations
    best = np.zeros((N, N))
    for i, lams in enumerate(path_of_lams(spins).T):
        others, least = np.arange(N) != i, np.inf
        model = LogisticRegression(l1_ratio=1, solver="saga", tol=1e-7, max_iter=10_000, warm_start=True)
        for lam in lams:
            model.set_params(C=2 / (lam * M)).fit(standardised[:, others], spins[i])
            couplings = np.round(model.coef_[0] / 2, 7)
            criterion = ebic(spins[i], model.decision_function(standardised[:, others]) / 2, couplings, N)
            if criterion < least:
                least, best[i, others] = criterion, couplings / deviations[others]
    return best


if __name__ == "__main__":
    rng = np.random.default_rng(0)
    common = rng.normal(size=400)
    table = np.where(common + rng.normal(size=(8, 400)) > np.linspace(0, 2, 8)[:, None], 1, -1)
    ours, theirs = ising_fit(table), by_scikit_learn(table)
    print(
        f"{np.count_nonzero(ours)} couplings; {np.count_nonzero((ours != 0) != (theirs != 0))} differ in being zero"
    )
    print(f"largest difference: {np.abs(ours - theirs).max():.1e}")
