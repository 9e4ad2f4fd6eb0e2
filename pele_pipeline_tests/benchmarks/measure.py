"""Clocks, and the lines that they print."""

import statistics
import subprocess
import sys
import time
from typing import NamedTuple

from pele_pipeline_tests.support import environment

# A child's peak memory starts from its parent's, so a small process does the measuring.
_STOPWATCH = """
import resource, subprocess, sys, time
started = time.perf_counter()
code = subprocess.call(sys.argv[1:], stdout=subprocess.DEVNULL)
print(time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024)
sys.exit(code)
"""


class Cost(NamedTuple):
    seconds: float
    megabytes: float | None = None  # a whole process's peak


def call(work, repeats=5):
    """The median time of a function, after one call to warm it up."""
    work()
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        work()
        times.append(time.perf_counter() - started)
    return Cost(statistics.median(times))


def process(command, lake, repeats=1, codes=(0,), **variables):
    """The median cost of a whole process, which must exit with one of `codes`."""
    costs = []
    for _ in range(repeats):
        done = subprocess.run(
            [sys.executable, "-c", _STOPWATCH, *map(str, command)],
            env=environment(lake, **variables), capture_output=True, text=True,
        )  # fmt: skip
        assert done.returncode in codes, done.stderr
        costs.append(Cost(*map(float, done.stdout.split())))
    return sorted(costs)[len(costs) // 2]


def duration(seconds):
    return f"{seconds * 1000:.3g} ms" if seconds < 0.1 else f"{seconds:.3g} s"


def heading(*columns):
    print()
    row(*columns)
    print("|---" * len(columns) + "|")


def row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def compare(work, ours, peer, theirs):
    row(
        work,
        duration(ours.seconds),
        peer,
        duration(theirs.seconds),
        f"{theirs.seconds / ours.seconds:.1f}×",
    )
