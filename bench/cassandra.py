"""The comparison with Cassandra, which "make bench-cassandra" runs under scripts/with-cluster."""

import argparse
import os
import random
import sys
from pathlib import Path

from bench import data, queries, server
from bench.node import HEAP, SCHEMA, Node, running_node
from bench.report import Result, figure, progress
from bench.session import Session, load
from bench.tables import MESSAGES, Wide
from bench.turns import Side, Turn, cassandra_side, wide_side

TABLE = Wide(MESSAGES)


class Comparison:
    def __init__(self, session: Session, warm_up: int) -> None:
        self.session = session
        self.warm_up = warm_up
        self.section = session.section("Against Cassandra", "Cassandra")
        self.concurrencies: list[str] = []

    def fill(self, node: Node) -> None:
        """Sizes are taken with all rows on disk. Then both memtables get the same recent rows."""
        messages = self.session.messages
        load(TABLE, messages)
        progress("loading Cassandra")
        for statement in SCHEMA:
            node.cql(statement)
        node.ask("load", messages.file())
        node.flush()
        self.section.add(Result("Size on disk", "MB", [node.size()], [TABLE.size()]))

        queries.add_recent_rows(messages, [TABLE])
        recent = server.SCRATCH / "recent.tsv"
        query = f"SELECT * FROM {TABLE.name} WHERE id >= {messages.rows}"
        recent.write_text(server.sql("SET wide.allow_filtering = on", f"COPY ({query}) TO STDOUT") + "\n")
        node.ask("load", recent)
        TABLE.tidy()
        server.sql("CHECKPOINT")

    def best_concurrency(self, side: Side) -> int:
        progress(f"  warming up {side.name}")
        side.turn(side.concurrencies[2], self.warm_up if side.name == "Cassandra" else self.session.seconds)
        rates = {each: side.turn(each, -(-self.session.seconds // 2)).rate for each in side.concurrencies}
        progress("  " + ", ".join(f"{figure(rate)} tps with {each}" for each, rate in rates.items()))
        return max(rates, key=lambda each: rates[each])

    def compare(self, work: str, cassandra: Side, wide: Side) -> None:
        progress(f"== {work}")
        best = [self.best_concurrency(side) for side in (cassandra, wide)]
        self.concurrencies.append(f"- {work}: {best[0]} and {best[1]}")

        turns: tuple[list[Turn], list[Turn]] = ([], [])
        for _ in range(self.session.rounds):
            for side, concurrency, own in zip((cassandra, wide), best, turns, strict=True):
                own.append(side.turn(concurrency, self.session.seconds))

        for field, label, unit in (
            ("rate", work, "tps"),
            ("p99", "… p99", "ms"),
            ("cpu", "… server CPU for each", "ms"),
            ("memory", "… server memory", "MB"),
        ):
            theirs, ours = ([getattr(turn, field) for turn in own] for own in turns)
            self.section.add(Result(label, unit, theirs, ours))

    def read_latest(self, node: Node, count: int) -> None:
        read = queries.latest(self.session.messages, count)
        cql = read.query.format(table="bench.messages")

        # A fast answer counts only if it is the right one.
        for key in (0, read.keys // 2, read.keys - 1):
            query = read.query.format(table=TABLE.name).replace(":key", str(key))
            rows = server.sql(
                f"SELECT (extract(epoch FROM sent) * 1000)::int8, id, author, body FROM ({query}) q"
            )
            if node.cql(cql.replace(":key", str(key))) != rows.replace("\n", "|").split("|"):
                raise server.BenchError(f"the servers disagree on {query}")

        cassandra = cassandra_side(node, "read", read.keys, cql)
        self.compare(f"Latest {count} of a channel", cassandra, wide_side(read.scripts(TABLE)))

    def upsert(self, node: Node, work: str) -> None:
        rng = random.Random(6)
        texts = zip(data.user_names(rng, queries.VARIANTS), data.sentences(rng), strict=False)
        messages = self.session.messages
        cassandra = cassandra_side(
            node, "upsert", messages.channels, *(text for pair in texts for text in pair)
        )
        self.compare(work, cassandra, wide_side(queries.upsert(messages, TABLE, 1)))

    def run(self) -> str:
        server.restart(synchronous_commit="off")
        with running_node("periodic") as node:
            version = node.cql("SELECT release_version FROM system.local")[0]
            self.fill(node)
            self.read_latest(node, 50)
            self.read_latest(node, 1)
            self.upsert(node, "Upsert of 1 row, synced later")
            node.flush()

        server.restart(synchronous_commit="on")
        with running_node("batch") as node:
            self.upsert(node, "Upsert of 1 row, synced at once")

        self.section.notes += [
            f"Cassandra {version} has a heap of {HEAP}. Requests in flight, for it and for the wide table:",
            "\n".join(self.concurrencies),
        ]
        return f"{self.session.describe()}\n\n{self.section.markdown()}\n"


def main() -> int:
    parser = argparse.ArgumentParser("bench.cassandra")
    parser.add_argument("--scale", type=float, default=1, help="times 5 million messages (1)")
    parser.add_argument("--rounds", type=int, default=3, help="turns that each side takes (3)")
    parser.add_argument("--seconds", type=int, default=5, help="length of a turn (5)")
    parser.add_argument("--warm-up", type=int, default=30, help="Cassandra's seconds before each work (30)")
    parser.add_argument("--output", type=Path, default="build/bench", help="directory for the results")
    arguments = parser.parse_args()
    if min(arguments.scale, arguments.rounds, arguments.seconds, arguments.warm_up) <= 0:
        parser.error("the scale, rounds, seconds and warm-up must be above zero")
    if "SANDBOX" not in os.environ:
        parser.error('run this through "make bench-cassandra", which gives it a cluster of its own')

    try:
        report = Comparison(
            Session(arguments.scale, arguments.rounds, arguments.seconds), arguments.warm_up
        ).run()
    except server.BenchError as error:
        progress(f"FAILED: {error}")
        return 1

    arguments.output.mkdir(parents=True, exist_ok=True)
    (arguments.output / "cassandra.md").write_text(report)
    print(f"\n{report}")
    progress(f"The results are in {arguments.output / 'cassandra.md'}.")
    return 0


if __name__ == "__main__":
    sys.exit(main())
