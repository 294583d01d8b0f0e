"""Fisher vectors: how a set of points would pull on the means and deviations of a Gaussian mixture."""

import warnings
from dataclasses import dataclass

import numpy as np

from reid_core.arrays import Floats
from reid_core.methods.base import unit

POINTS_PER_GAUSSIAN = 20  # at the least
ROUNDS = 10  # of expectation and maximisation; more do not improve the matching
VARIANCE_FLOOR = 0.05  # as a share of what one dimension of a unit vector has


@dataclass(frozen=True, eq=False)
class Mixture:
    weights: Floats
    means: Floats
    deviations: Floats


def learn_mixture(points: Floats, most_gaussians: int) -> Mixture:
    """Of unit vectors. Too few get one broad Gaussian at the origin, so that a lone animal keeps a direction."""
    from sklearn.mixture import GaussianMixture

    count, length = min(most_gaussians, len(points) // POINTS_PER_GAUSSIAN), points.shape[1]
    if not count:
        return Mixture(np.ones(1, np.float32), np.zeros((1, length), np.float32), unit(np.ones((1, length))))
    model = GaussianMixture(
        count,
        covariance_type="diag",
        reg_covar=VARIANCE_FLOOR / length,
        max_iter=ROUNDS,
        init_params="k-means++",
        random_state=0,
    )
    with warnings.catch_warnings(action="ignore"):  # that it has not converged
        model.fit(points)
    return Mixture(*(each.astype(np.float32) for each in (model.weights_, model.means_, np.sqrt(model.covariances_))))


def gradients(points: Floats, mixture: Mixture) -> Floats:
    """The mean pull of the points: on every Gaussian's mean, then on every Gaussian's deviation."""
    return _pulls(points, _memberships(points, mixture), mixture)


def fisher_vector(points: Floats, mixture: Mixture) -> Floats:
    """With power and L2 normalisation."""
    pulls = gradients(points, mixture)
    return unit(np.sign(pulls) * np.sqrt(np.abs(pulls)))


def shares(points: Floats, mixture: Mixture, other: Floats) -> Floats:
    """Each point's part in the cosine between the points' Fisher vector and another. They sum to that cosine."""
    pulls, memberships = gradients(points, mixture), _memberships(points, mixture)
    worth = other * fisher_vector(points, mixture) / np.where(pulls == 0, 1, pulls)
    return np.array([_pulls(points[[at]], memberships[[at]], mixture) @ worth for at in range(len(points))])


def _memberships(points: Floats, mixture: Mixture) -> Floats:
    """Points x Gaussians; together they sum to one."""
    precisions = mixture.deviations**-2
    constants = np.log(mixture.weights) - (np.log(mixture.deviations) + mixture.means**2 * precisions / 2).sum(1)
    logs = constants + points @ (mixture.means * precisions).T - points**2 @ precisions.T / 2
    odds = np.exp(np.maximum(logs - logs.max(1, keepdims=True), -40))  # smaller numbers are slow to multiply
    return odds / (odds.sum(1, keepdims=True) * len(points))


def _pulls(points: Floats, memberships: Floats, mixture: Mixture) -> Floats:
    mass, first, second = memberships.sum(0)[:, None], memberships.T @ points, memberships.T @ points**2
    on_means = (first - mass * mixture.means) / mixture.deviations
    on_deviations = (second - 2 * first * mixture.means + mass * mixture.means**2) / mixture.deviations**2 - mass
    return (np.stack([on_means, on_deviations / 2**0.5]) / np.sqrt(mixture.weights)[:, None]).ravel()
