"""MuJoCo's frames a second, over all processes, with as many of those as cores and then with four times as many."""

import multiprocessing
import os
import time
from concurrent.futures import ProcessPoolExecutor
from threading import Barrier

from with_mujoco import observer

SECONDS = 3


def frame_rate(start: Barrier) -> float:
    with observer() as draw:
        draw()
        start.wait()
        frames, end = 0, time.monotonic() + SECONDS
        while time.monotonic() < end:
            draw()
            frames += 1
        rate = frames / (time.monotonic() - end + SECONDS)
        start.wait()
    return rate


def throughput(processes: int) -> float:
    with multiprocessing.Manager() as manager, ProcessPoolExecutor(processes) as pool:
        return sum(pool.map(frame_rate, [manager.Barrier(processes)] * processes))


if __name__ == "__main__":
    cores = len(os.sched_getaffinity(0))
    few, many = throughput(cores), throughput(4 * cores)
    print(f"{cores} processes: {few:.0f} frames a second. {4 * cores} processes: {many:.0f}, or {many / few:.0%}")
