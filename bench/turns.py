"""One timed turn of either server, with what it cost that server."""

import os
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from bench.node import Server
from bench.session import while_running


@dataclass(frozen=True)
class Timing:
    operations: float
    seconds: float
    p99: float


@dataclass(frozen=True)
class Turn:
    rate: float
    cpu: float  # The server's seconds for an operation.
    memory: int  # The server's peak, in bytes.


def family(pid: int) -> list[int]:
    return [pid, *map(int, Path(f"/proc/{pid}/task/{pid}/children").read_text().split())]


def proc_files(pid: int, name: str) -> list[str]:
    texts = []
    for member in family(pid):
        with suppress(FileNotFoundError, ProcessLookupError):  # It has just exited.
            texts.append(Path(f"/proc/{member}/{name}").read_text())
    return texts


def cpu_seconds(pid: int) -> float:
    """Of a process and its children, running or ended."""
    ticks = (int(field) for stat in proc_files(pid, "stat") for field in stat.rsplit(")")[-1].split()[11:15])
    return sum(ticks) / os.sysconf("SC_CLK_TCK")


def memory_bytes(pid: int) -> int:
    """Private and shared memory, each page counted once. Both servers also use the kernel's page cache."""
    rollups = "".join(proc_files(pid, "smaps_rollup"))
    return 1024 * sum(map(int, re.findall(r"^Pss_(?:Anon|Shmem):\s*(\d+)", rollups, re.MULTILINE)))


@dataclass(frozen=True)
class Side:
    """A server, and one kind of work for it, as CassandraClient.java names that."""

    server: Server
    work: Sequence[object]

    def time(self, how: str, how_hard: float, seconds: float) -> Timing:
        return Timing(*map(float, self.server.ask(how, how_hard, seconds, *self.work)))

    def rate(self, concurrency: int, seconds: float) -> float:
        timing = self.time("saturate", concurrency, seconds)
        return timing.operations / timing.seconds

    def turn(self, concurrency: int, seconds: int) -> Turn:
        """The CPU time includes that of the flushes and compactions that the turn leaves to be done."""
        timings: list[Timing] = []
        start = cpu_seconds(self.server.pid)
        running = while_running(
            lambda: timings.append(self.time("saturate", concurrency, seconds)), seconds * 0.8
        )
        memory = max(memory_bytes(self.server.pid) for _ in running)
        self.server.settle()
        (timing,) = timings
        cpu = cpu_seconds(self.server.pid) - start
        return Turn(timing.operations / timing.seconds, cpu / timing.operations, memory)

    def p99(self, rate: float, seconds: float) -> float:
        timing = self.time("pace", rate, seconds)
        self.server.settle()
        return timing.p99
