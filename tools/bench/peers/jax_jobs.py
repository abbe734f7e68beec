"""Trains a whole population in JAX on one core, and times it with its compiling.

Arrays keep the samples on their last axis, so that layers of a few units still fill the processor's vectors.
"""

import json
import os
import sys
import time
from functools import partial

os.environ["XLA_FLAGS"] = "--xla_cpu_multi_thread_eigen=false intra_op_parallelism_threads=1"
if hasattr(os, "sched_setaffinity"):
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})

import jax
import jax.numpy as jnp
import numpy as np
from jax.flatten_util import ravel_pytree

random = np.random.default_rng(1)


def glorot(outputs, inputs, fans=None):
    limit = np.sqrt(6 / (fans or outputs + inputs))
    return random.uniform(-limit, limit, (outputs, inputs))


def lstm_start(network):
    widths = [network["inputs"], *network["body"]["hidden"]]
    layers = [(glorot(4 * b, a + b), np.repeat([0, 1, 0, 0], b)[:, None]) for a, b in zip(widths, widths[1:])]
    classes = network["head"]["classes"]
    odds = np.arange(classes - 1, 0, -1) / np.arange(1, classes)
    return layers + [(glorot(classes - 1, widths[-1]), np.log(odds)[:, None])], ()


def lstm_loss(layers, _, windows, levels):
    *hidden, (output, bias) = layers

    def step(carried, below):
        after = []
        for (matrix, biases), (state, cell) in zip(hidden, carried):
            i, f, g, o = jnp.split(matrix @ jnp.concatenate([below, state]) + biases, 4)
            cell = sigmoid(i) * jnp.tanh(g) + sigmoid(f) * cell
            below = sigmoid(o) * jnp.tanh(cell)
            after.append((below, cell))
        return after, None

    zeros = [(jnp.zeros((len(biases) // 4, len(levels))),) * 2 for _, biases in hidden]
    z = output @ jax.lax.scan(step, zeros, windows)[0][-1][0] + bias
    return jnp.mean(jax.nn.softplus(z) - z * (levels > jnp.arange(len(z))[:, None]))


def sigmoid(x):
    return 0.5 + 0.5 * jnp.tanh(0.5 * x)


def modular_start(network, depth):
    """Every topology and depth is one wide network with some weights masked out, so that they share a compilation."""
    body, inputs = network["body"], network["inputs"]
    topology, width, last = body["topology"], body["hidden"][0], len(body["hidden"]) - 1
    between = np.ones((2 * width, 2 * width)) if topology == 4 else np.kron(np.eye(2), np.ones((width, width)))
    levels = [level == last or (topology >= 3 and level < last) for level in range(depth)]
    read = np.concatenate([np.repeat(levels, 2 * width), np.full(inputs, topology >= 2)])
    masks = [np.ones((2 * width, inputs))] + [between] * (depth - 1) + [read[None]]
    layers = [(glorot(*mask.shape, mask[0].sum() + min(width, len(mask))), np.zeros((len(mask), 1))) for mask in masks]
    return layers, masks


def modular_loss(layers, masks, windows, targets):
    *hidden, (output, bias) = [(matrix * mask, biases) for (matrix, biases), mask in zip(layers, masks)]
    levels = [windows[0]]
    for matrix, biases in hidden:
        levels.append(jnp.tanh(matrix @ levels[-1] + biases))
    return jnp.mean((output @ jnp.concatenate(levels[1:] + levels[:1]) + bias - targets) ** 2)


def trainer(loss, job, steps):
    """Adam, with validation after each epoch and early stopping. Gives the best validation loss and its weights."""
    training, inputs = job["training"], job["members"][0]["network"]["inputs"]
    features = np.array(job["features"], np.float32).reshape(-1, inputs)
    targets = jnp.asarray(np.array(job["targets"], np.float32))
    windows = jnp.asarray(features[np.arange(len(targets))[:, None] + np.arange(steps)])
    # NumPy shuffles far faster than JAX, which sorts.
    orders = np.stack([random.permutation(job["train"]) for _ in range(training["epochs"])])
    orders = jnp.asarray(orders.reshape(training["epochs"], -1, training["batchSize"]))

    def fit(member):
        layers, masks, first = member
        # One vector makes Adam one operation.
        flat, unflatten = ravel_pytree(layers)

        def loss_on(weights, samples):
            return loss(unflatten(weights), masks, windows[first + samples].transpose(1, 2, 0), targets[first + samples])

        def step(carried, batch):
            weights, means, squares, count = carried
            slopes = jax.grad(loss_on)(weights, batch)
            means = 0.9 * means + 0.1 * slopes
            squares = 0.999 * squares + 0.001 * slopes * slopes
            rate = training["learningRate"] * jnp.sqrt(1 - 0.999**count) / (1 - 0.9**count)
            weights = weights - rate * means / (jnp.sqrt(squares) + 1e-8)
            return (weights, means, squares, count + 1), None

        def epoch(state):
            done, best_epoch, best, kept, adam = state
            adam, _ = jax.lax.scan(step, adam, orders[done])
            value = loss_on(adam[0], job["train"] + jnp.arange(job["validation"]))
            kept = jnp.where(value < best, adam[0], kept)
            return done + 1, jnp.where(value < best, done + 1, best_epoch), jnp.minimum(value, best), kept, adam

        def goes_on(state):
            return (state[0] < training["epochs"]) & (state[0] - state[1] < training.get("patience", training["epochs"]))

        zeros = jnp.zeros_like(flat)
        return jax.lax.while_loop(goes_on, epoch, (0, 0, jnp.inf, flat, (flat, zeros, zeros, jnp.float32(1))))[2:4]

    return fit


def train(job):
    networks = [member["network"] for member in job["members"]]
    body = networks[0]["body"]
    if body["type"] == "lstm":
        starts = [lstm_start(network) for network in networks]
        fit_all = jax.vmap(trainer(lstm_loss, job, body["steps"]))
    else:
        depth = max(len(network["body"]["hidden"]) for network in networks)
        starts = [modular_start(network, depth) for network in networks]
        # Under vmap every member would train until the last one stops, which is slower.
        fit_all = partial(jax.lax.map, trainer(modular_loss, job, 1))
    layers, masks = jax.tree.map(lambda *leaves: np.stack(leaves).astype(np.float32), *starts)
    firsts = np.array([member["first"] for member in job["members"]])
    return jax.jit(fit_all)((layers, masks, firsts))[0].tolist()


job = json.load(sys.stdin)
start = time.process_time()
losses = train(job)
json.dump({"seconds": time.process_time() - start, "losses": losses}, sys.stdout)
