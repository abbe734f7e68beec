"""Checks and times the CUDA engine's programs on JAX's default device.

Usage: python run_programs.py [MOST_LANES], in a folder that `npm run bench -- neural-programs` wrote.
"""

import json
import os
import statistics
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import jax
import numpy as np
from jax.extend.backend import get_backend, get_compile_options

FOLDER = Path(__file__).parent
TOLERANCE = 1e-4


def fill_lanes(job, lanes):
    """The job's inputs, with its few distinct members repeated. Each repeat reads its own copy of the features."""
    stored = {x["name"]: np.fromfile(FOLDER / x["file"], x["dtype"]).reshape(x["shape"]) for x in job["inputs"]}
    repeat, member = np.divmod(np.arange(lanes), len(stored["weights"]))
    inputs = {}
    for name, values in stored.items():
        if name == "features":
            inputs[name] = np.tile(values, (repeat[-1] + 1, 1))
        else:
            inputs[name] = values[member] if values.ndim else values
    inputs["starts"] += (repeat * len(stored["features"])).astype(np.int32)[:, None, None, None]
    return list(inputs.values()), member


def largest_gaps(job, member, outputs):
    """The differences from the CPU engine in the mean losses and in the weights."""
    weights, _, _, training, validation = map(np.asarray, outputs)
    expected = job["expected"]
    losses = [
        training[:, 0] / (job["batches"] * job["batchSize"]) - np.take(expected["trainingLoss"], member),
        validation[:, 0] / job["batchSize"] - np.take(expected["validationLoss"], member),
    ]
    expected_weights = np.fromfile(FOLDER / expected["weights"], np.float32).reshape(-1, weights.shape[1])
    return np.abs(losses).max(), np.abs(weights - expected_weights[member]).max()


def milliseconds(work):
    times = []
    for _ in range(5):
        start = time.perf_counter()
        jax.block_until_ready(work())
        times.append(time.perf_counter() - start)
    return 1000 * statistics.median(times)


def compile_program(program):
    backend = get_backend()
    start = time.perf_counter()
    text = (FOLDER / program["file"]).read_text()
    options = get_compile_options(1, 1)
    return backend.compile_and_load(text, backend.devices()[:1], options), time.perf_counter() - start


def measure(job, program, executable, compiling):
    inputs, member = fill_lanes(job, program["lanes"])
    on_device = jax.device_put(inputs)
    loss_gap, weight_gap = largest_gaps(job, member, executable.execute(on_device))
    resident = milliseconds(lambda: executable.execute(on_device))
    # As the engine calls it: only the features stay on the device.
    fed = milliseconds(lambda: jax.device_get(executable.execute([on_device[0], *jax.device_put(inputs[1:])])))
    steps = job["batches"]
    print(
        f"| {job['name']} | {program['lanes']} | {program['unroll']} | {compiling:.1f} "
        f"| {resident / steps:.3f} | {fed / steps:.3f} | {loss_gap:.0e} | {weight_gap:.0e} |",
        flush=True,
    )
    return loss_gap <= TOLERANCE


most_lanes = int(sys.argv[1]) if len(sys.argv) > 1 else float("inf")
jobs = json.loads((FOLDER / "jobs.json").read_text())
work = [(job, program) for job in jobs for program in job["programs"] if program["lanes"] <= most_lanes]
print(f"{jax.devices()[0].device_kind}, JAX {jax.__version__}\n")
print("| Network | Members | Unrolled steps | Compile (s) | Step (ms) | With transfers | Loss gap | Weight gap |")
print("| --- " * 8 + "|", flush=True)
# Nothing is timed until everything has compiled.
with ThreadPoolExecutor(max(1, os.cpu_count() // 2)) as pool:
    compiled = list(pool.map(compile_program, [program for _, program in work]))
agreed = [measure(job, program, *result) for (job, program), result in zip(work, compiled)]
sys.exit(0 if all(agreed) else f"Some losses differ from the CPU engine's by more than {TOLERANCE}")
