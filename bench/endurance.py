"""What happens with time and with size."""

from dataclasses import dataclass
from functools import partial

from bench import queries, server
from bench.data import Messages
from bench.report import Result, figure, markdown_table, progress
from bench.session import Session, load, while_running
from bench.tables import MESSAGES, Heap, Table, Wide

MIXED_RATE = 1000
PERCENTILES = {"p50": 0.5, "p99": 0.99, "p99.9": 0.999, "slowest": 1.0}


@dataclass
class Mix:
    """What one side did under the mixed load. Latencies are sorted."""

    latencies: dict[str, list[float]]
    rows_written: int
    wal_bytes: float
    sizes: list[float]


def megabytes(values: list[float]) -> list[str]:
    return [figure(value / 1e6) for value in values]


def run_mix(messages: Messages, table: Table, seconds: int) -> Mix:
    """Both sides get the same fixed rate. A latency counts from when the transaction was due."""
    # Each kind: its scripts, its percentage of the transactions, and the rows that it writes.
    kinds = [
        (queries.latest(messages, 50).scripts(table), 50, 0),
        (queries.upsert(messages, table, 1), 30, 1),
        (queries.upsert(messages, table, 100), 5, 100),
        (queries.update_row(messages, table), 15, 1),
    ]
    scripts = [script for own, _, _ in kinds for script in own]
    weights = [share * queries.VARIANTS // len(own) for own, share, _ in kinds for _ in own]
    rows = [written for own, _, written in kinds for _ in own]
    options = (f"--time={seconds}", f"--rate={MIXED_RATE}", "--log", f"--log-prefix={server.SCRATCH}/latency")

    progress(f"{seconds} seconds of mixed work on {table.name}")
    start = server.wal_position()
    mix = Mix({"Reads": [], "Writes": []}, 0, 0, [table.size()])
    for _ in while_running(partial(server.pgbench, scripts, *options, weights=weights), seconds / 60):
        mix.sizes.append(table.size())
    server.settle()
    mix.wal_bytes = server.wal_position() - start

    for log in server.SCRATCH.glob("latency.*"):
        for line in log.read_text().splitlines():
            _, _, microseconds, script, *_ = line.split()
            mix.latencies["Writes" if rows[int(script)] else "Reads"].append(int(microseconds) / 1e6)
            mix.rows_written += rows[int(script)]
        log.unlink()
    for latencies in mix.latencies.values():
        latencies.sort()
    return mix


def tenths(series: list[float]) -> list[float]:
    return [series[round(step * (len(series) - 1) / 10)] for step in range(11)]


def sizes_over_time(seconds: int, heap: list[float], wide: list[float]) -> str:
    heading = ["MB after", *(f"{step * seconds / 10:g} s" for step in range(11))]
    return markdown_table(heading, [["Heap", *megabytes(tenths(heap))], ["Wide", *megabytes(tenths(wide))]])


def mixed(session: Session) -> None:
    """ten minutes a side of mixed reads and writes (times the scale)"""
    seconds = max(5, round(600 * session.scale))
    tables = session.messages_to_change()
    heap, wide = (run_mix(session.messages, table, seconds) for table in tables)

    section = session.section(f"{seconds} seconds of mixed work at {MIXED_RATE:,} transactions a second")
    for kind in heap.latencies:
        for name, share in PERCENTILES.items():
            sides = [mix.latencies[kind] for mix in (heap, wide)]
            baseline, ours = ([side[round(share * (len(side) - 1))]] for side in sides)
            section.add(Result(f"{kind}, {name}", "ms", baseline, ours))
    section.add(Result("WAL written", "MB", [heap.wal_bytes], [wide.wal_bytes]))
    section.notes.append(sizes_over_time(seconds, heap.sizes, wide.sizes))

    row_bytes = session.messages.file().stat().st_size / session.messages.rows
    of_heap, of_wide = (figure(mix.wal_bytes / (mix.rows_written * row_bytes)) for mix in (heap, wide))
    server.sql(f"SELECT wide.compact('{tables[1].name}')")
    compacted = tables[1].size()
    section.notes.append(
        f"Write amplification, as WAL over the rows' size as text: heap {of_heap}, wide {of_wide}. "
        f"The wide table peaked at {figure(max(wide.sizes) / compacted)} times its size after a final "
        f"`wide.compact` ({figure(compacted / 1e6)} MB)."
    )


def measure_growth(session: Session, table: Table, messages: Messages) -> list[str]:
    server.restart()
    messages.file()
    loads: list[float] = []
    peaks = [server.memory() for _ in while_running(lambda: loads.append(load(table, messages).seconds), 0.1)]
    table.tidy()
    server.settle()
    scripts = queries.latest(messages, 50).scripts(table)
    rates = sorted(server.throughput(scripts, session.seconds) for _ in range(session.rounds))
    size = table.size()
    table.drop()
    return [
        type(table).__name__,
        f"{messages.rows:,}",
        figure(loads[0] / messages.rows * 1e6),
        figure(rates[len(rates) // 2]),
        *megabytes([size, max(private for private, _ in peaks), max(shared for _, shared in peaks)]),
    ]


def growth(session: Session) -> None:
    """load time, reads and memory at a tenth and at ten times the rows"""
    rows = [
        measure_growth(session, table, Messages(session.rows(count)))
        for table in (Wide(MESSAGES, "growing_wide"), Heap(MESSAGES, "growing_heap"))
        for count in (500_000, 5_000_000, 50_000_000)
    ]
    heading = ["Table", "Rows", "`COPY`, µs a row", "Latest 50, tps", "Size, MB"]
    heading += ["Peak private memory, MB", "Dynamic shared memory, MB"]
    session.section("Growth").notes.append(markdown_table(heading, rows))
