"""The cluster under test, which scripts/with-cluster has started, through psql and pgbench."""

import os
import re
import subprocess
import time
from collections.abc import Sequence
from pathlib import Path

# The server's user can read this directory, and it goes when the cluster does.
SCRATCH = Path(os.environ.get("SANDBOX", "."))
CLIENTS = 2

SETTINGS = {
    "fsync": "on",
    "synchronous_commit": "on",
    "shared_buffers": "256MB",
    "max_wal_size": "4GB",
    "jit": "off",
    "timezone": "UTC",
    "autovacuum_naptime": "1min",
    "client_min_messages": "warning",
}


class BenchError(Exception):
    """A workload could not be measured."""


def run(*command: str) -> str:
    done = subprocess.run(command, capture_output=True, text=True, stdin=subprocess.DEVNULL)
    if done.returncode != 0:
        raise BenchError(f"{command[0]} failed: {done.stderr.strip()}")
    return done.stdout.strip()


def restart(**settings: str) -> None:
    """Restart with the benchmark's settings, but for those that are given. Only those in SETTINGS revert."""
    run("scripts/restart-cluster", *(f"{name}='{value}'" for name, value in (SETTINGS | settings).items()))


def sql(*statements: str) -> str:
    """Run the statements in one session, each in its own transaction."""
    return run("psql", "-XqAt", "-v", "ON_ERROR_STOP=1", *(f"--command={each}" for each in statements))


def number(query: str) -> float:
    return float(sql(query))


def seconds_for(*statements: str) -> float:
    """Time the last statement of a session from the client, without the cost of connecting."""
    output = sql(r"\timing on", *statements)
    return float(re.findall(r"^Time: ([\d.]+) ms", output, re.MULTILINE)[-1]) / 1000


def wal_position() -> float:
    return number("SELECT pg_current_wal_insert_lsn() - '0/0'")


def settle() -> None:
    """Wait until background work stops writing, so that none is charged to the next turn."""
    position = wal_position()
    while True:
        time.sleep(0.5)
        position, before = wal_position(), position
        if position - before < 8192:
            return


def pgbench(scripts: Sequence[str], *options: str, weights: Sequence[int] = ()) -> str:
    files = []
    for index, script in enumerate(scripts):
        path = SCRATCH / f"script-{index}.sql"
        path.write_text(script + "\n")
        files.append(f"--file={path}@{weights[index] if weights else 1}")
    clients = (f"--client={CLIENTS}", f"--jobs={CLIENTS}")
    report = run("pgbench", "--no-vacuum", "--protocol=prepared", "--define=n=0", *clients, *files, *options)
    if re.search(r"^number of failed transactions: [1-9]", report, re.MULTILINE):
        raise BenchError(f"some transactions failed:\n{report}")
    return report


def rate_in(report: str) -> float:
    return float(re.findall(r"^tps = ([\d.]+)", report, re.MULTILINE)[0])


def throughput(scripts: Sequence[str], seconds: int, clients: int = CLIENTS) -> float:
    """Transactions a second, each running one of the scripts."""
    return rate_in(pgbench(scripts, f"--time={seconds}", f"--client={clients}"))


def memory() -> tuple[int, int]:
    """Bytes of private memory in the largest server process, and of dynamic shared memory in all."""
    postmaster = (SCRATCH / "data/postmaster.pid").read_text().split()[0]
    private = 0
    segments: dict[str, int] = {}
    for pid in Path(f"/proc/{postmaster}/task/{postmaster}/children").read_text().split():
        try:
            status, maps = (Path("/proc", pid, name).read_text() for name in ("status", "maps"))
        except (FileNotFoundError, ProcessLookupError):
            continue  # It has just exited.
        for kilobytes in re.findall(r"RssAnon:\s*(\d+)", status):
            private = max(private, int(kilobytes) * 1024)
        for start, end, name in re.findall(r"^(\w+)-(\w+) .*(PostgreSQL\.\d+)", maps, re.MULTILINE):
            segments[name] = int(end, 16) - int(start, 16)
    return private, sum(segments.values())
