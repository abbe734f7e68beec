"""hmmlearn, and EM written by hand in JAX, on the jobs of the `hmm` suites. Times are CPU milliseconds on one core."""
import json
import logging
import os
import sys
import time

# JAX sizes its thread pool when it is imported.
if hasattr(os, "sched_setaffinity"):
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})

import jax
import jax.numpy as jnp
import numpy as np
from hmmlearn.hmm import CategoricalHMM, GaussianHMM

jax.config.update("jax_enable_x64", True)
logging.disable(logging.WARNING)


def timed(work, repeats=1):
    milliseconds = []
    for _ in range(repeats):
        began = time.process_time()
        result = work()
        milliseconds.append(1000 * (time.process_time() - began))
    return min(milliseconds), result


def matrix(data):
    return np.array(data["values"]).reshape(data["rows"], data["columns"])


def hmmlearn_fit(rows, start, iterations, tolerance=-np.inf, implementation="scaling"):
    """Scaling is hmmlearn's faster implementation; its default is "log"."""
    common = dict(n_iter=iterations, tol=tolerance, init_params="", implementation=implementation)
    common["n_components"] = len(start["initial"])
    if "symbolProbabilities" in start:
        model = CategoricalHMM(**common)
        model.emissionprob_ = np.array(start["symbolProbabilities"])
        rows = rows.astype(int)
    else:
        model = GaussianHMM(covariance_type="full", covars_prior=0, **common)
        model.means_, model.covars_ = np.array(start["means"]), np.array(start["covariances"], dtype=float)
    model.startprob_, model.transmat_ = np.array(start["initial"]), np.array(start["transitions"])
    return model.fit(rows)


def jax_start(start):
    keys = ["symbolProbabilities"] if "symbolProbabilities" in start else ["means", "covariances"]
    return tuple(jnp.array(start[key], dtype=float) for key in ["initial", "transitions", *keys])


def jax_step(parameters, rows, present):
    """One EM iteration. Rows whose `present` is 0 pad a shorter window."""
    initial, transitions, *emission = parameters
    if len(emission) == 1:
        symbols = jax.nn.one_hot(rows[:, 0], emission[0].shape[1])
        logs = jnp.log(symbols @ emission[0].T)
    else:
        means, covariances = emission
        lower = jnp.linalg.cholesky(covariances)
        whitening = jnp.linalg.inv(lower)
        white = jnp.einsum("kab,tb->tka", whitening, rows) - jnp.einsum("kab,kb->ka", whitening, means)
        constant = jnp.log(jnp.diagonal(lower, axis1=1, axis2=2)).sum(1) + rows.shape[1] * jnp.log(2 * jnp.pi) / 2
        logs = -(white**2).sum(2) / 2 - constant
    logs = logs * present[:, None]
    shifts = logs.max(1, keepdims=True)
    likelihoods = jnp.exp(logs - shifts)

    def forward(predicted, likelihood):
        joint = predicted * likelihood
        total = joint.sum()
        return (joint[:, None] / total * transitions).sum(0), (joint / total, total)

    def backward(beta, scaled):
        return (transitions * (scaled * beta)).sum(1), beta

    _, (alpha, totals) = jax.lax.scan(forward, initial, likelihoods)
    scaled = likelihoods / totals[:, None]
    _, beta = jax.lax.scan(backward, jnp.ones_like(initial), scaled, reverse=True)
    posterior = alpha * beta * present[:, None]
    counts = transitions * (alpha[:-1].T @ (scaled * beta * present[:, None])[1:])
    weights = posterior / posterior.sum(0)
    if len(emission) == 1:
        emission = [weights.T @ symbols]
    else:
        means = weights.T @ rows
        squares = (weights.T @ (rows[:, :, None] * rows[:, None, :]).reshape(len(rows), -1)).reshape(covariances.shape)
        emission = [means, squares - means[:, :, None] * means[:, None, :]]
    return (posterior[0], counts / counts.sum(1, keepdims=True), *emission), jnp.log(totals).sum() + shifts.sum()


def iterations_job(data, starts, iterations):
    rows = matrix(data)
    repeats = 3 if len(rows) < 10_000 else 1
    default, _ = timed(lambda: hmmlearn_fit(rows, starts[0], iterations, implementation="log"), repeats)
    scaling, _ = timed(lambda: hmmlearn_fit(rows, starts[0], iterations), repeats)
    whole, best = timed(lambda: max(hmmlearn_fit(rows, start, 1000, 0.01).monitor_.history[-1] for start in starts), repeats)

    first, present = jax_start(starts[0]), jnp.ones(len(rows))
    loop = jax.jit(lambda at, x: jax.lax.scan(lambda at, _: jax_step(at, x, present), at, length=iterations)[1])
    compiled = loop.lower(first, rows).compile()
    jitted, _ = timed(lambda: compiled(first, rows).block_until_ready(), 3)
    each = {"default": default / iterations, "scaling": scaling / iterations, "jax": jitted / iterations}
    return {**each, "whole": whole, "logLikelihood": best}


def refits_job(data, windows, restarts, tolerance, every):
    """Each window is the first so many rows. hmmlearn fits one window in `every`, and its time is scaled up."""
    rows = matrix(data)
    random = np.random.default_rng(0)

    def random_start(length):
        return {
            "initial": [0.5, 0.5],
            "transitions": [[0.9, 0.1], [0.1, 0.9]],
            "means": rows[random.choice(length, 2, replace=False)],
            "covariances": [np.cov(rows[:length].T)] * 2,
        }

    def score(length, start):
        try:
            return hmmlearn_fit(rows[:length], start, 1000, tolerance).monitor_.history[-1]
        except ValueError:
            return -np.inf

    starts = [[random_start(length) for _ in range(restarts)] for length in windows]
    sampled = list(zip(windows, starts))[::every]
    hmmlearn, scores = timed(lambda: [max(score(length, start) for start in tries) for length, tries in sampled])

    def climb(first, length):
        present = (jnp.arange(len(rows)) < length).astype(float)

        def step(state):
            parameters, latest, _, count = state
            return *jax_step(parameters, jnp.asarray(rows), present), latest, count + 1

        def unfinished(state):
            _, latest, before, count = state
            return (count < 2) | ((latest - before > tolerance) & (count < 1000))

        return jax.lax.while_loop(unfinished, step, (first, -jnp.inf, -jnp.inf, 0))[1]

    # A batch runs until its slowest member ends, so the restarts are vectorised and the windows taken in turn.
    job = jax.jit(lambda firsts, lengths: jax.lax.map(lambda x: jnp.nanmax(jax.vmap(climb, (0, None))(*x)), (firsts, lengths)))
    stacked = tuple(np.array([[start[key] for start in tries] for tries in starts]) for key in starts[0][0])
    jitted, best = timed(lambda: job(stacked, np.array(windows)).tolist())
    return {
        "hmmlearn": {"milliseconds": hmmlearn * len(windows) / len(sampled), "logLikelihoods": scores},
        "jax": {"milliseconds": jitted, "logLikelihoods": best},
    }


request = json.load(sys.stdin)
json.dump({"iterations": iterations_job, "refits": refits_job}[request.pop("job")](**request), sys.stdout)
