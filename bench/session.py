"""One run of the benchmark: its options, its loaded tables, and the ways to measure a pair of tables."""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass, field
from pathlib import Path

from bench import queries, server
from bench.data import Dataset, Messages
from bench.queries import Read
from bench.report import Result, Section, progress
from bench.tables import MESSAGES, Load, Pair, Table, heap_and_wide


@dataclass
class Session:
    scale: float
    rounds: int
    seconds: int
    sections: dict[str, Section] = field(default_factory=dict)
    loaded: Pair | None = None

    def describe(self) -> str:
        cpuinfo = Path("/proc/cpuinfo").read_text()
        model = re.findall(r"model name\s*: (.*)", cpuinfo) or [os.uname().machine]
        memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 2**30
        return (
            f"PostgreSQL {server.sql('SHOW server_version')} on {os.cpu_count()} cores ({model[0]}) with "
            f"{memory:.0f} GiB. {self.messages.rows:,} messages; medians of {self.rounds} turns, "
            f"of {self.seconds} s under pgbench."
        )

    def section(self, title: str, baseline: str = "Heap") -> Section:
        return self.sections.setdefault(title, Section(title, baseline))

    def rows(self, at_full_scale: int) -> int:
        return max(1000, round(at_full_scale * self.scale))

    @property
    def messages(self) -> Messages:
        return Messages(self.rows(5_000_000))

    def take_turns(self, tables: Pair, measure: Callable[[Table], float]) -> tuple[list[float], list[float]]:
        samples: tuple[list[float], list[float]] = ([], [])
        for _ in range(self.rounds):
            for table, own in zip(tables, samples, strict=True):
                own.append(measure(table))
        return samples

    def time_loads(
        self, tables: Pair, dataset: Dataset, prepare: Callable[[Table], None] = lambda table: None
    ) -> tuple[tuple[list[float], list[float]], tuple[list[float], list[float]]]:
        """Seconds and WAL bytes of a COPY into each new table. The tables stay loaded."""
        loads: dict[Table, list[Load]] = {table: [] for table in tables}
        for _ in range(self.rounds):
            for table in tables:
                loads[table].append(load(table, dataset, prepare))
        baseline, wide = loads.values()
        return (
            ([each.seconds for each in baseline], [each.seconds for each in wide]),
            ([each.wal_bytes for each in baseline], [each.wal_bytes for each in wide]),
        )

    def rate(
        self,
        work: str,
        tables: Pair,
        scripts: Callable[[Table], Sequence[str]],
        clients: int = server.CLIENTS,
    ) -> Result:
        def turn(table: Table, seconds: int = self.seconds) -> float:
            start = server.wal_position()
            throughput = server.throughput(scripts(table), seconds, clients)
            if server.wal_position() != start:
                server.settle()
            return throughput

        progress(work)
        server.settle()
        for table in tables:
            turn(table, max(1, self.seconds // 2))  # Warms the caches.
        return Result(work, "tps", *self.take_turns(tables, turn))

    def read_rate(self, work: str, tables: Pair, read: Read) -> Result:
        read.check(tables)
        return self.rate(work, tables, read.scripts)

    def live_messages(self, tables: Pair) -> Pair:
        """Turn tables that COPY has filled into those that the reads share."""
        queries.add_recent_rows(self.messages, tables)
        tidy(tables)
        self.loaded = tables
        return tables

    def messages_to_read(self) -> Pair:
        if self.loaded:
            return self.loaded
        tables = heap_and_wide(MESSAGES)
        for table in tables:
            load(table, self.messages)
        return self.live_messages(tables)

    def messages_to_change(self) -> Pair:
        """The faster side will gain more rows, so whoever comes next gets new tables."""
        tables = self.messages_to_read()
        self.loaded = None
        return tables


def load(table: Table, dataset: Dataset, prepare: Callable[[Table], None] = lambda table: None) -> Load:
    file = dataset.file()
    progress(f"loading {table.name}")
    table.create()
    prepare(table)
    return table.copy(file)


def tidy(tables: Pair) -> None:
    for table in tables:
        table.tidy()
    server.settle()
    server.sql("CHECKPOINT")


def drop(tables: Pair) -> None:
    for table in tables:
        table.drop()


def sizes(work: str, tables: Pair) -> Result:
    return Result(work, "MB", [tables[0].size()], [tables[1].size()])


def while_running(job: Callable[[], object], interval: float) -> Iterator[None]:
    """Run the job in the background, and yield after each interval and at its end."""
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(job)
        while not running.done():
            wait([running], interval)
            yield
        running.result()
