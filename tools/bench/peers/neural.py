"""Times a training step in PyTorch and in JAX, on one thread. Each epoch shuffles, then takes Adam steps."""

import json
import os
import sys
import time

os.environ["XLA_FLAGS"] = "--xla_cpu_multi_thread_eigen=false intra_op_parallelism_threads=1"
if hasattr(os, "sched_setaffinity"):
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})

import jax
import jax.numpy as jnp
import numpy as np
import torch

torch.set_num_threads(1)


def fastest(work, repeats=3):
    times = []
    for _ in range(repeats):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return 1000 * min(times)


def arrays(job):
    network, train = job["network"], job["train"]
    features = np.array(train["features"], np.float32).reshape(-1, network["inputs"])
    rows = np.array(train["rows"])
    targets = np.array(train["targets"], np.float32)[:, None]
    if "classes" in network["head"]:
        targets = (targets > np.arange(network["head"]["classes"] - 1)).astype(np.float32)
    steps = network["body"].get("steps")
    return features[rows[:, None] + np.arange(1 - steps, 1)] if steps else features[rows], targets


def layer_shapes(network, outputs):
    """(inputs, outputs) of each matrix. The modular body is topology 4, whose two branches make one wide layer."""
    body, inputs = network["body"], network["inputs"]
    widths = [inputs] + [width * (2 if body["type"] == "modular" else 1) for width in body["hidden"]]
    pairs = zip(widths, widths[1:])
    hidden = [(a + b, 4 * b) if body["type"] == "lstm" else (a, b) for a, b in pairs]
    return hidden + [(sum(widths) if body["type"] == "modular" else widths[-1], outputs)]


class TorchNetwork(torch.nn.Module):
    def __init__(self, network, outputs):
        super().__init__()
        self.kind = network["body"]["type"]
        *hidden, last = layer_shapes(network, outputs)
        if self.kind == "lstm":
            widths = network["body"]["hidden"]
            self.lstm = torch.nn.LSTM(network["inputs"], widths[0], len(widths), batch_first=True)
        else:
            self.hidden = torch.nn.ModuleList(torch.nn.Linear(*shape) for shape in hidden)
        self.output = torch.nn.Linear(*last)

    def forward(self, x):
        if self.kind == "lstm":
            return self.output(self.lstm(x)[0][:, -1])
        levels = [x]
        for layer in self.hidden:
            levels.append(torch.tanh(layer(levels[-1])))
        return self.output(torch.cat(levels, 1) if self.kind == "modular" else levels[-1])


def time_torch(job):
    x, y = map(torch.from_numpy, arrays(job))
    size = job["training"]["batchSize"]
    model = TorchNetwork(job["network"], y.shape[1])
    optimiser = torch.optim.Adam(model.parameters(), job["training"]["learningRate"], fused=True)
    loss = torch.nn.MSELoss() if job["network"]["head"]["type"] == "regression" else torch.nn.BCEWithLogitsLoss()

    def epoch():
        order = torch.randperm(len(x))
        for inputs, targets in zip(x[order].split(size), y[order].split(size)):
            optimiser.zero_grad()
            loss(model(inputs), targets).backward()
            optimiser.step()

    return fastest(epoch, 7) / (len(x) // size)


def jax_outputs(kind, layers, x):
    *hidden, (output, bias) = layers
    if kind != "lstm":
        levels = [x]
        for matrix, biases in hidden:
            levels.append(jnp.tanh(levels[-1] @ matrix + biases))
        return (jnp.concatenate(levels, 1) if kind == "modular" else levels[-1]) @ output + bias

    sequence = x.swapaxes(0, 1)
    for matrix, biases in hidden:
        units = len(biases) // 4

        def step(carried, fed, recurrent=matrix[-units:]):
            state, cell = carried
            i, f, g, o = jnp.split(fed + state @ recurrent, 4, 1)
            cell = jax.nn.sigmoid(i) * jnp.tanh(g) + jax.nn.sigmoid(f) * cell
            state = jax.nn.sigmoid(o) * jnp.tanh(cell)
            return (state, cell), state

        zeros = jnp.zeros((len(x), units))
        _, sequence = jax.lax.scan(step, (zeros, zeros), sequence @ matrix[:-units] + biases)
    return sequence[-1] @ output + bias


def time_jax(job):
    x, y = map(jnp.asarray, arrays(job))
    network, training = job["network"], job["training"]
    random = np.random.default_rng(1)
    layers = [
        (jnp.asarray(random.normal(0, a**-0.5, (a, b)), jnp.float32), jnp.zeros(b))
        for a, b in layer_shapes(network, y.shape[1])
    ]

    def loss(layers, inputs, targets):
        z = jax_outputs(network["body"]["type"], layers, inputs)
        return jnp.mean((z - targets) ** 2 if network["head"]["type"] == "regression" else jax.nn.softplus(z) - z * targets)

    def step(carried, batch):
        layers, means, squares, count = carried
        value, slopes = jax.value_and_grad(loss)(layers, x[batch], y[batch])
        means = jax.tree.map(lambda old, slope: 0.9 * old + 0.1 * slope, means, slopes)
        squares = jax.tree.map(lambda old, slope: 0.999 * old + 0.001 * slope * slope, squares, slopes)
        rate = training["learningRate"] * jnp.sqrt(1 - 0.999**count) / (1 - 0.9**count)
        layers = jax.tree.map(lambda w, m, s: w - rate * m / (jnp.sqrt(s) + 1e-8), layers, means, squares)
        return (layers, means, squares, count + 1), value

    def fit(layers, batches):
        zeros = jax.tree.map(jnp.zeros_like, layers)
        return jax.lax.scan(step, (layers, zeros, zeros, jnp.float32(1)), batches)

    def batches():
        # NumPy shuffles far faster than JAX, which sorts.
        orders = [random.permutation(len(x)) for _ in range(training["epochs"])]
        return np.concatenate(orders).astype(np.int32).reshape(-1, training["batchSize"])

    start = time.process_time()
    compiled = jax.jit(fit).lower(layers, batches()).compile()
    compiling = 1000 * (time.process_time() - start)
    return fastest(lambda: jax.block_until_ready(compiled(layers, batches()))) / len(batches()), compiling


json.dump([dict(zip(["torch", "jax", "compile"], [time_torch(job), *time_jax(job)])) for job in json.load(sys.stdin)], sys.stdout)
