"""One timed turn of either server, with what it cost that server."""

import os
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from statistics import quantiles

from bench import server
from bench.node import Node
from bench.session import while_running

# Logging every transaction would slow pgbench down.
LOGGED_SHARE = 0.1


@dataclass(frozen=True)
class Timing:
    operations: float
    seconds: float
    p99: float


@dataclass(frozen=True)
class Turn:
    rate: float
    p99: float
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
    """A server, and one kind of work for it."""

    name: str
    pid: int
    concurrencies: Sequence[int]
    work: Callable[[int, int], Timing]  # Takes the concurrency and the seconds.
    settle: Callable[[], None]

    def turn(self, concurrency: int, seconds: int) -> Turn:
        """The CPU time includes that of the flushes and compactions that the turn leaves to be done."""
        timings: list[Timing] = []
        start = cpu_seconds(self.pid)
        running = while_running(lambda: timings.append(self.work(concurrency, seconds)), seconds * 0.8)
        memory = max(memory_bytes(self.pid) for _ in running)
        self.settle()
        (timing,) = timings
        cpu = cpu_seconds(self.pid) - start
        return Turn(timing.operations / timing.seconds, timing.p99, cpu / timing.operations, memory)


def cassandra_side(node: Node, command: str, *arguments: object) -> Side:
    def work(concurrency: int, seconds: int) -> Timing:
        return Timing(*map(float, node.ask(command, concurrency, seconds, *arguments)))

    return Side("Cassandra", node.pid, (2, 8, 32, 128, 512), work, node.settle)


def wide_side(scripts: Sequence[str]) -> Side:
    def work(concurrency: int, seconds: int) -> Timing:
        log = ("--log", f"--log-prefix={server.SCRATCH}/turn", f"--sampling-rate={LOGGED_SHARE}")
        report = server.pgbench(scripts, f"--client={concurrency}", f"--time={seconds}", *log)
        operations = float(re.findall(r"actually processed: (\d+)", report)[0])
        rate = float(re.findall(r"^tps = ([\d.]+)", report, re.MULTILINE)[0])
        latencies: list[float] = []
        for path in server.SCRATCH.glob("turn.*"):
            latencies += (int(line.split()[2]) / 1e6 for line in path.read_text().splitlines())
            path.unlink()
        return Timing(operations, operations / rate, quantiles(latencies, n=100, method="inclusive")[98])

    postmaster = int((server.SCRATCH / "data/postmaster.pid").read_text().split()[0])
    return Side("Wide", postmaster, (2, 8, 32, 64), work, server.settle)
