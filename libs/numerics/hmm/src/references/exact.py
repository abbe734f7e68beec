"""Independent answers for the models and rows on standard input. A null is a missing cell."""
import itertools
import json
import sys

import numpy as np
from hmmlearn.hmm import CategoricalHMM, GaussianHMM
from scipy.linalg import block_diag, solve_discrete_lyapunov
from scipy.special import logsumexp
from scipy.stats import multivariate_normal, multivariate_t, norm


def by_hmmlearn(model, rows, covariance="full", iterations=1):
    common = dict(n_components=len(model["initial"]), init_params="", n_iter=iterations, tol=-np.inf)
    if model["kind"] == "categorical":
        peer, rows = CategoricalHMM(**common), rows.astype(int)
        peer.emissionprob_ = model["symbolProbabilities"]
    else:
        peer = GaussianHMM(covariance_type=covariance.replace("diagonal", "diag"), covars_prior=0, **common)
        full = model["covariances"]
        peer.means_ = model["means"]
        peer.covars_ = {"full": full, "tied": full[0], "diagonal": np.diagonal(full, axis1=1, axis2=2)}[covariance]
    peer.startprob_, peer.transmat_ = model["initial"], model["transitions"]
    return {
        "logLikelihood": peer.score(rows),
        "filtered": np.ravel([peer.predict_proba(rows[: end + 1])[-1] for end in range(len(rows))]).tolist(),
        "smoothed": peer.predict_proba(rows).ravel().tolist(),
        "viterbi": peer.predict(rows).tolist(),
        "afterEm": peer.fit(rows).score(rows),
    }


def log_density(model, rows, path):
    """Of the row at which the path ends."""
    row, state = rows[len(path) - 1], path[-1]
    seen = ~np.isnan(row)
    if not seen.any():
        return 0
    if model["kind"] == "categorical":
        return np.log(model["symbolProbabilities"][state, int(row[0])])
    if model["kind"] == "autoregression":
        deviations = (rows[: len(path), 0] - model["means"][list(path)])[::-1][: len(model["coefficients"]) + 1]
        if len(deviations) <= len(model["coefficients"]) or np.isnan(deviations).any():
            return 0
        return norm.logpdf(deviations[0], deviations[1:] @ model["coefficients"], np.sqrt(model["variance"]))
    mean, covariance = model["means"][state][seen], model["covariances"][state][np.ix_(seen, seen)]
    if model["kind"] == "gaussian":
        return multivariate_normal.logpdf(row[seen], mean, covariance)
    return multivariate_t.logpdf(row[seen], mean, covariance, df=model["degreesOfFreedom"])


def by_enumeration(model, rows):
    states = range(len(model["initial"]))
    joint, filtered = {(): 0.0}, []

    def marginals(row):
        total = logsumexp(list(joint.values()))
        return [sum(np.exp(value - total) for path, value in joint.items() if path[row] == state) for state in states]

    for row in range(len(rows)):
        step = lambda path: model["transitions"][path[-1]] if path else model["initial"]
        joint = {
            (*path, state): value + np.log(step(path)[state]) + log_density(model, rows, (*path, state))
            for path, value in joint.items()
            for state in states
        }
        filtered += marginals(row)
    return {
        "logLikelihood": logsumexp(list(joint.values())),
        "filtered": filtered,
        "smoothed": [probability for row in range(len(rows)) for probability in marginals(row)],
        "viterbi": max(joint, key=joint.get),
    }


def by_kim(model, rows):
    """Kim's filter in its plain matrix form, on (z, its lag, the walk, its lag) and each pair of states."""
    inputs = {key: np.array([entry[key] for entry in model["inputs"]]) for key in model["inputs"][0]}
    means, transitions, probabilities = model["factorMeans"], model["transitions"], model["initial"]
    cycle = np.array([np.pad(model["coefficients"], (0, 2 - len(model["coefficients"]))), [1, 0]])
    step, shocks = block_diag(cycle, [[1, 0], [1, 0]]), np.diag([1, 0, model["drift"] ** 2, 0])
    states = range(len(means))
    beliefs = [(np.zeros(4), block_diag(solve_discrete_lyapunov(cycle, shocks[:2, :2]), np.zeros((2, 2))))] * len(means)
    total, filtered = 0, []
    centred = rows - inputs["intercept"]
    for row, before in zip(centred, [np.full(rows.shape[1], np.nan), *centred]):
        seen = ~np.isnan(row)
        lag = np.where(np.isnan(before), 0, inputs["noiseCoefficient"])
        noise = inputs["noiseVariance"] / np.where(np.isnan(before), 1 - inputs["noiseCoefficient"] ** 2, 1)
        y = (row - lag * np.nan_to_num(before))[seen]
        loadings = np.stack([inputs["loading"], -lag * inputs["loading"]] * 2, axis=1)[seen]
        weights, updates = np.zeros_like(transitions), {}
        for i, j in itertools.product(states, states):
            x, p = step @ beliefs[i][0], step @ beliefs[i][1] @ step.T + shocks
            error = y - loadings @ (x + [means[j], means[i], 0, 0])
            spread = loadings @ p @ loadings.T + np.diag(noise[seen])
            gain = p @ loadings.T @ np.linalg.inv(spread)
            updates[i, j] = x + gain @ error, p - gain @ loadings @ p
            density = multivariate_normal.pdf(error, cov=spread) if seen.any() else 1
            weights[i, j] = probabilities[i] * transitions[i, j] * density
        total += np.log(weights.sum())
        probabilities, shares, beliefs = weights.sum(0) / weights.sum(), weights / weights.sum(0), []
        for j in states:
            x = sum(shares[i, j] * updates[i, j][0] for i in states)
            about = [updates[i, j][1] + np.outer(updates[i, j][0] - x, updates[i, j][0] - x) for i in states]
            beliefs.append((x, np.tensordot(shares[:, j], about, 1)))
        filtered.append(probabilities)
    smoothed = [filtered[-1]]
    for now in filtered[-2::-1]:
        smoothed.insert(0, now * (transitions @ (smoothed[0] / (now @ transitions))))
    return {"logLikelihood": total, "filtered": np.ravel(filtered).tolist(), "smoothed": np.ravel(smoothed).tolist()}


def answer(method, model, data, **options):
    arrays = {key: np.array(value) if isinstance(value, list) else value for key, value in model.items()}
    rows = np.array(data["values"], dtype=float).reshape(data["rows"], data["columns"])
    return {"hmmlearn": by_hmmlearn, "enumeration": by_enumeration, "kim": by_kim}[method](arrays, rows, **options)


json.dump([answer(**question) for question in json.load(sys.stdin)], sys.stdout)
