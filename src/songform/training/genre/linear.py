"""The linear part of the default genre model: one logistic regression a genre, helped by naive Bayes."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.sparse import csr_array
from scipy.special import expit

Matrix = NDArray[np.float32]

STEPS = 50


def logistic_weights(
    inputs: csr_array, targets: Matrix, weights: Matrix, start: Matrix, step: Callable[[], None]
) -> tuple[Matrix, Matrix]:
    """Fit all genres at once, with a ridge penalty that pulls towards `start`. Gives weights and biases."""
    mean = inputs.T @ weights / weights.sum()  # centred inputs leave the biases nearly independent
    genres = targets.shape[1]

    def loss(flat: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        change, bias = (
            flat[genres:].reshape(start.shape).astype(np.float32),
            flat[:genres].astype(np.float32) / 10,
        )
        logits = inputs @ (start + change) + (bias - mean @ (start + change))
        errors = (expit(logits) - targets) * weights[:, None]
        value = (np.logaddexp(0, logits) - targets * logits).sum(axis=1, dtype=float) @ weights
        slope = inputs.T @ errors - np.outer(mean, errors.sum(axis=0)) + change
        return value + flat[genres:] @ flat[genres:] / 2, np.append(errors.sum(axis=0) / 10, slope).astype(
            float
        )

    first = np.append(10 * np.log(targets.mean(axis=0)), np.zeros(start.size))
    options = {"maxiter": STEPS, "maxcor": 4}
    flat = minimize(loss, first, jac=True, method="L-BFGS-B", options=options, callback=lambda _: step()).x
    fitted = (start + flat[genres:].reshape(start.shape)).astype(np.float32)
    return fitted, (flat[:genres] / 10 - mean @ fitted).astype(np.float32)


def bayes_weights(inputs: csr_array, targets: Matrix, weights: Matrix) -> Matrix:
    """The log odds of each term in a genre against the rest, shrunk towards even for rare terms."""
    inside = inputs.T @ (targets * weights[:, None])
    total = (inputs.T @ weights)[:, None]
    prior = total / total.sum() * 20_000 + 0.02

    def log_shares(counts: Matrix) -> Matrix:
        return np.log((counts + prior) / (counts + prior).sum(axis=0))  # type: ignore[no-any-return]

    return log_shares(inside) - log_shares(np.maximum(total - inside, 0))
