"""Times a training step of many 2x8 LSTMs (21 steps, batch 32, 8 thresholds) in JAX and in PyTorch, on a GPU if any.

Usage: python gpu_peers.py MEMBERS...  The batches are cut beforehand and are already on the device.
"""

import os
import statistics
import sys
import time

os.environ["XLA_PYTHON_CLIENT_PREALLOCATE"] = "false"

import jax
import jax.numpy as jnp
import numpy as np
import torch

STEPS, BATCH, UNITS, THRESHOLDS, BATCHES = 21, 32, 8, 8, 20
SHAPES = [(1 + UNITS, 4 * UNITS), (2 * UNITS, 4 * UNITS), (UNITS, THRESHOLDS)]
DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
random = np.random.default_rng(1)
jax.config.update("jax_default_matmul_precision", "highest")


def step_milliseconds(epoch):
    """The median of five epochs, after one that compiles."""
    times = []
    for _ in range(6):
        start = time.perf_counter()
        epoch()
        times.append(time.perf_counter() - start)
    return 1000 * statistics.median(times[1:]) / BATCHES


def population(members):
    def normal(*shape):
        return random.standard_normal(shape, np.float32)

    layers = [(normal(members, a, b) / a**0.5, normal(members, 1, b) / 10) for a, b in SHAPES]
    labels = (normal(BATCHES, members, BATCH, THRESHOLDS) > 0).astype(np.float32)
    return layers, normal(BATCHES, members, STEPS, BATCH, 1), labels


def time_jax(layers, windows, labels):
    def loss(layers, window, label):
        *hidden, (output, bias) = layers

        def advance(memory, below):
            after = []
            for (matrix, biases), (state, cell) in zip(hidden, memory):
                i, f, g, o = jnp.split(jnp.concatenate([below, state], 1) @ matrix + biases, 4, 1)
                cell = jax.nn.sigmoid(i) * jnp.tanh(g) + jax.nn.sigmoid(f) * cell
                below = jax.nn.sigmoid(o) * jnp.tanh(cell)
                after.append((below, cell))
            return after, None

        memory, _ = jax.lax.scan(advance, [(jnp.zeros((BATCH, UNITS)),) * 2] * len(hidden), window)
        z = memory[-1][0] @ output + bias
        return jnp.mean(jax.nn.softplus(z) - z * label)

    def step(carried, batch):
        layers, means, squares = carried
        value, slopes = jax.vmap(jax.value_and_grad(loss))(layers, *batch)
        means = jax.tree.map(lambda old, slope: 0.9 * old + 0.1 * slope, means, slopes)
        squares = jax.tree.map(lambda old, slope: 0.999 * old + 0.001 * slope * slope, squares, slopes)
        layers = jax.tree.map(lambda w, m, s: w - 0.003 * m / (jnp.sqrt(s) + 1e-8), layers, means, squares)
        return (layers, means, squares), value

    @jax.jit
    def epoch(layers, windows, labels):
        zeros = jax.tree.map(jnp.zeros_like, layers)
        return jax.lax.scan(step, (layers, zeros, zeros), (windows, labels))

    inputs = jax.device_put((layers, windows, labels))
    return step_milliseconds(lambda: jax.block_until_ready(epoch(*inputs)))


def time_torch(layers, windows, labels):
    """nn.LSTM cannot hold a population, so the members go through batched products: eagerly, then as a CUDA graph."""
    layers = [[torch.tensor(values, device=DEVICE, requires_grad=True) for values in layer] for layer in layers]
    windows, labels = (torch.tensor(values, device=DEVICE) for values in (windows, labels))
    window, label = windows[0].clone(), labels[0].clone()
    optimiser = torch.optim.Adam(sum(layers, []), 0.003, fused=True, capturable=DEVICE == "cuda")
    *hidden, (output, bias) = layers

    def step():
        optimiser.zero_grad()
        memory = [(window.new_zeros(len(window), BATCH, UNITS),) * 2] * len(hidden)
        for below in window.unbind(1):
            for depth, (matrix, biases) in enumerate(hidden):
                state, cell = memory[depth]
                i, f, g, o = torch.baddbmm(biases, torch.cat([below, state], 2), matrix).chunk(4, 2)
                cell = i.sigmoid() * g.tanh() + f.sigmoid() * cell
                below = o.sigmoid() * cell.tanh()
                memory[depth] = below, cell
        logits = torch.baddbmm(bias, below, output)
        (len(window) * torch.nn.functional.binary_cross_entropy_with_logits(logits, label)).backward()
        optimiser.step()

    def epoch(run):
        for batch in range(BATCHES):
            window.copy_(windows[batch])
            label.copy_(labels[batch])
            run()
        return bias.sum().item()

    if DEVICE == "cpu":
        return step_milliseconds(lambda: epoch(step)), float("nan")
    # A graph must be warmed up and captured away from the default stream.
    stream, graph = torch.cuda.Stream(), torch.cuda.CUDAGraph()
    torch.cuda.synchronize()
    with torch.cuda.stream(stream):
        eager = step_milliseconds(lambda: epoch(step))
    with torch.cuda.graph(graph, stream=stream):
        step()
    return eager, step_milliseconds(lambda: epoch(graph.replay))


print(f"{jax.devices()[0].device_kind}, JAX {jax.__version__}, PyTorch {torch.__version__}\n")
print("| Members | Vmapped JAX (ms) | PyTorch | PyTorch, CUDA graph |\n" + "| --- " * 4 + "|")
for members in map(int, sys.argv[1:]):
    data = population(members)
    times = [time_jax(*data), *time_torch(*data)]
    print(f"| {members} | " + " | ".join(f"{value:.2f}" for value in times) + " |", flush=True)
