"""Runs written scripts and random statements on both servers, and reports every difference."""

import argparse
import json
import random
import re
import sys
from collections import Counter
from pathlib import Path

from schemas import random_table
from servers import Answer, Cassandra, Wide, parse_row
from statements import Generator
from write_times import WideAsCassandra, WriteTimes

STATEMENTS_PER_TABLE = 500
RECORDED_PER_TABLE = 40
REPLICATION = "WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1}"


def split(script: str) -> list[str]:
    """A statement starts in the first column, and ends with a semicolon."""
    script = re.sub(r"(?m)^--.*\n", "", script)
    return [each.strip() for each in re.split(r"(?<=;)\n+(?=\S)", script) if each.strip()]


def written_scripts() -> dict[str, list[str]]:
    paths = sorted((Path(__file__).parent / "scripts").glob("*.cql"))
    return {path.stem: split(path.read_text()) for path in paths}


def random_scripts(count: int, seed: int) -> list[list[str]]:
    scripts = []
    for number in range(-(-count // STATEMENTS_PER_TABLE)):
        rng = random.Random(f"{seed} {number}")
        table = random_table(rng, number)
        scripts.append(table.definition() + Generator(rng, table).statements(STATEMENTS_PER_TABLE))
    return scripts


def differ_in_row_shown(statement: str, theirs: Answer, ours: Answer) -> bool:
    """Whether a condition on statics alone failed on both, with the same statics but another row."""

    def statics(answer: Answer) -> list:
        pairs = [pair for row in answer.rows for pair in parse_row(row)]
        return [
            (name, value)
            for name, value in pairs
            if re.fullmatch(r"\[applied]|s\d", name) and value is not None
        ]

    on_statics = re.search(r"\bs\d", statement) and not re.search(r"\bc0\b", statement)
    on_statics = on_statics or (re.search(r" IF s\d", statement) and theirs.rows == ['{"[applied]": false}'])
    return bool(on_statics) and ("[applied]", False) in statics(theirs) and statics(theirs) == statics(ours)


def mixes_bounds(statement: str) -> bool:
    """Whether a tuple is one column's bound, beside a bound on several columns."""
    return any(
        re.search(rf"\({column}[^()]*\) [<>]", statement)
        for column in re.findall(r"\b(c\d|v) [<>]=? \(", statement)
    )


def deliberate(statement: str, theirs: Answer, ours: Answer) -> str | None:
    """Which of the differences that the manual lists this is, if any."""
    if differ_in_row_shown(statement, theirs, ours):
        return "the row that a failed condition on statics shows"
    if not ours.refusal and re.search(r"CONTAINS.* on non-\w+ column c\d", theirs.refusal or ""):
        return "CONTAINS on a descending clustering column"
    if mixes_bounds(statement):
        return "a tuple as one bound, beside a bound on several columns"
    if statement.endswith("prose LIKE 'fine day';") and len(ours.rows) == 1 and len(theirs.rows) == 2:
        return "the words of a LIKE in different rows of one partition"
    return None


class Comparison:
    def __init__(self, cassandra, wide) -> None:
        self.cassandra = cassandra
        self.wide = wide
        self.counts: Counter[str] = Counter()
        self.recorded: list[str] = []

    def differ(self, what: str, theirs: object, ours: object) -> None:
        self.counts["differences"] += 1
        print(f"{what}\n    Cassandra: {theirs}\n    wide_fdw:  {ours}\n", flush=True)

    def run(self, script: list[str], recorded: int = sys.maxsize) -> None:
        """Stops at a write that the servers disagree on, since all after it would differ."""
        for number, statement in enumerate(script):
            theirs, ours = self.cassandra.ask(statement), self.wide.ask(statement)
            reads = statement.upper().startswith("SELECT")
            if theirs.broken and not ours.broken:
                self.counts["not compared, because Cassandra failed within itself"] += 1
                if reads or ours.refusal:
                    continue
                self.counts["tables given up, because that was on a write"] += 1
                return
            if not theirs.agrees_with(ours) and (why := deliberate(statement, theirs, ours)):
                self.counts[f"deliberate: {why}"] += 1
                if not reads and bool(theirs.refusal) != bool(ours.refusal):
                    return
                continue

            self.counts["refused" if theirs.refusal else "with rows" if theirs.rows else "without rows"] += 1
            if number < recorded:
                self.record(statement, theirs)
            if not theirs.agrees_with(ours):
                self.differ(statement, theirs.apart_from(ours), ours.apart_from(theirs))
                if not reads and bool(theirs.refusal) != bool(ours.refusal):
                    return

    def record(self, statement: str, answer: Answer) -> None:
        rows = "null" if answer.refusal else "[" + ", ".join(answer.rows) + "]"
        self.recorded.append(f'{{"cql": {json.dumps(statement, ensure_ascii=False)}, "rows": {rows}}}\n')

    def enter(self, keyspace: str) -> None:
        self.run([f"CREATE KEYSPACE {keyspace} {REPLICATION}", f"USE {keyspace}"])

    def load(self, server, statements: list[str], old: str, new: str) -> None:
        for statement in statements:
            answer = server.ask(re.sub(rf"\b{old}\b", new, statement))
            self.counts["described and loaded"] += 1
            if answer.refusal:
                self.differ(statement, "described it, or must load it", answer)

    def describe_both_ways(self, keyspace: str) -> None:
        """Each server loads the other's description, and must then describe its copy as its original."""
        copy = f"{keyspace}_copy"

        def theirs(name: str) -> list[str]:
            return [
                json.loads(row)["create_statement"] for row in self.cassandra.ask(f"DESCRIBE {name}").rows
            ]

        def ours(name: str) -> list[str]:
            return [statement for each in self.wide.describe(name) for statement in split(each)]

        self.load(self.wide, theirs(keyspace), keyspace, copy)
        self.load(self.cassandra, [f"CREATE KEYSPACE {copy} {REPLICATION}", *ours(keyspace)], keyspace, copy)
        for describe in (theirs, ours):
            original = set(describe(keyspace))
            again = {statement.replace(copy, keyspace) for statement in describe(copy)}
            if original != again:
                self.differ(
                    f"DESCRIBE {keyspace}, after a trip through the other", original - again, again - original
                )


def compare_write_times(comparison: Comparison, count: int, seed: int) -> None:
    """Half of the tables have ties, which wide.cql breaks by another rule, so those are not recorded."""
    wide = comparison.wide
    as_cassandra = WideAsCassandra(wide)
    for number in range(-(-count // STATEMENTS_PER_TABLE)):
        ties = number % 2 == 1
        generator = WriteTimes(random.Random(f"{seed} times {number}"), f"w{number}", ties)
        comparison.wide = as_cassandra if ties else wide
        comparison.run(generator.statements(STATEMENTS_PER_TABLE), 0 if ties else RECORDED_PER_TABLE)
    comparison.wide = wide


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--statements", type=int, required=True)
    parser.add_argument("--seed", type=int, required=True)
    parser.add_argument("--record", type=Path, help="keep a sample of Cassandra's answers here")
    arguments = parser.parse_args()
    comparison = Comparison(Cassandra(), Wide())

    for name, script in written_scripts().items():
        comparison.enter(name)
        comparison.run(script)
        comparison.describe_both_ways(name)
    print(f"Written scripts: {dict(comparison.counts)}", flush=True)

    failed = comparison.counts["differences"]
    comparison.counts.clear()
    comparison.enter("random")
    for script in random_scripts(arguments.statements, arguments.seed):
        comparison.run(script, RECORDED_PER_TABLE)
    compare_write_times(comparison, arguments.statements // 4, arguments.seed)
    comparison.describe_both_ways("random")
    print(f"Random statements, seed {arguments.seed}: {dict(comparison.counts)}")

    if arguments.record:
        arguments.record.write_text("".join(comparison.recorded))
    failed += comparison.counts["differences"]
    print(f"{failed} differences")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
