"""Random statements on a table, of which about a fifth should be refused.

They keep clear of the differences that docs/cql.md lists, and of the clock: a TTL is
read in steps of 100,000 seconds, and a write time only where a statement gave it.
"""

import random
import re

from schemas import FAR, NUMBERS, SASI, Column, Table, Type

SLICES = ["<", "<=", ">", ">="]


def element_operators(of: Type) -> list[str]:
    """Cassandra's IF compares the value of a map's element as if it had the type of the key."""
    if of.name != "map" or str(of.members[0]) == str(of.members[1]):
        return ["=", "=", "!=", "<"]
    return (
        ["=", "=", "!="] if of.members[0].name in ("ascii", "bigint", "blob", "inet", "int", "text") else []
    )


class Generator:
    def __init__(self, rng: random.Random, table: Table) -> None:
        self.rng = rng
        self.table = table
        self.flawed = False  # The statement in hand has a bad value.
        self.timestamps = rng.sample(range(-1000, 9000), 10000)

    def chance(self, probability: float) -> bool:
        return self.rng.random() < probability

    def has_index(self, kind: str) -> bool:
        return kind in "".join(self.table.index_classes)

    def some(self, items: list, least: int = 1, most: int = 3) -> list:
        return self.rng.sample(items, min(len(items), self.rng.randint(least, most)))

    def value(self, of: Type, null: float = 0.003) -> str:
        if self.chance(null):
            self.flawed |= null < 0.1
            return "null"
        if self.chance(0.004):
            self.flawed = True
            # Cassandra would take a constant for the bytes of a tuple.
            if of.name == "tuple":
                return "[true]"
            return self.rng.choice(["1h", "true", "[true]", "f81d4fae-7dec-41d0-a765-00a0c91e6bf6"])
        return self.rng.choice(of.values)

    def values(self, of: Type) -> str:
        return "(" + ", ".join(self.value(of) for _ in range(self.rng.choice([0, 1, 2, 2, 2, 3, 3, 3]))) + ")"

    def field(self, column: Column) -> Column:
        name, of = self.rng.choice(list(zip(column.type.fields, column.type.members, strict=True)))
        return Column(f"{column.name}.{name}", of)

    # ---- WHERE ----

    def fixed(self, column: Column, lists: float) -> str:
        if self.chance(lists):
            return f"{column.name} IN {self.values(column.type)}"
        return f"{column.name} = {self.value(column.type)}"

    def tuple_of(self, columns: list[Column]) -> tuple[str, str]:
        names = ", ".join(column.name for column in columns)
        return f"({names})", "(" + ", ".join(self.value(column.type) for column in columns) + ")"

    def bound(self, columns: list[Column], operators: list[str]) -> str:
        operator = self.rng.choice(operators)
        if columns[0].type.name in FAR and self.chance(0.3):
            return f"{columns[0].name} {operator} {self.rng.choice(FAR[columns[0].type.name])}"
        if self.chance(0.6) or any(re.search(r"c\d", target) for target in self.table.indexes):
            return f"{columns[0].name} {operator} {self.value(columns[0].type)}"
        return f" {operator} ".join(self.tuple_of(columns[: self.rng.randint(1, len(columns))]))

    def prefix(self, columns: list[Column], lists: float) -> list[str]:
        if len(columns) < 2 or not self.chance(0.15):
            return [self.fixed(column, lists) for column in columns]
        if self.chance(lists * 2):
            tuples = ", ".join(self.tuple_of(columns)[1] for _ in range(3))
            return [f"{self.tuple_of(columns)[0]} IN ({tuples})"]
        return [" = ".join(self.tuple_of(columns))]

    def clustering_range(self, table: Table) -> list[str]:
        count = self.rng.randint(0, len(table.clustering))
        relations = self.prefix(table.clustering[:count], 0.2)
        if rest := table.clustering[count:]:
            relations += [self.bound(rest, side) for side in (SLICES[:2], SLICES[2:]) if self.chance(0.4)]
        return relations

    def test(self, column: Column, in_if: bool = False) -> str:
        of = column.type
        null = 0.2 if in_if else 0.01
        if of.name == "text" and self.chance(0.6 if self.has_index(SASI) else 0.01):
            part = self.rng.choice(["a", "b", "A", "é", "wide", "ñ"])
            before, after = self.rng.choice(["", "", "%"]), self.rng.choice(["", "%", "%"])
            return f"{column.name} LIKE '{before}{part}{after}'"
        if of.fields and self.chance(0.6 if in_if else 0.1):
            column = self.field(column)
            of = column.type
        elif of.name in FAR and self.chance(0.1):
            return f"{column.name} {self.rng.choice(SLICES)} {self.rng.choice(FAR[of.name])}"
        elif of.name in ("list", "set", "map") and self.chance(0.8 if of.unfrozen else 0.4):
            kind = self.rng.choice(["", "", "KEY", "element"] if of.name == "map" else [""] * 5 + ["element"])
            # Cassandra's IF misses what a frozen collection held before its type gained a field,
            # and neither SAI nor SASI can look into one.
            missed = of.frozen and (of.user_types() if in_if else any(self.table.index_classes))
            if kind != "element" and not missed:
                return f"{column.name} CONTAINS {kind} {self.value(of.members[0 if kind else -1])}"
            if operators := element_operators(of) if in_if else ["="]:
                subscript = self.value(of.members[0]) if of.name == "map" else self.rng.randrange(3)
                operator = self.rng.choice(operators)
                return f"{column.name}[{subscript}] {operator} {self.value(of.members[-1], null)}"
        # SASI ignores an IN.
        if self.chance(0.15) and (in_if or not self.has_index(SASI)):
            return f"{column.name} IN {self.values(of)}"
        # SASI finds nothing in a range of text.
        missed = not in_if and of.name in ("ascii", "text") and self.has_index(SASI)
        operator = self.rng.choice(["="] * 6 + ([] if missed else SLICES) + ["!="] * (4 if in_if else 0))
        return f"{column.name} {operator} {self.value(of, null if operator in ('=', '!=') else 0.01)}"

    def token_bound(self, table: Table, operators: list[str]) -> str:
        names, values = self.tuple_of(table.partition)
        limit = f"token{values}" if self.chance(0.6) else self.rng.randrange(-(2**63), 2**63)
        return f"token{names} {self.rng.choice(operators)} {limit}"

    def where(self, relations: list[str]) -> str:
        if relations and self.chance(0.02):
            relations.pop(self.rng.randrange(len(relations)))
        if self.chance(0.02):
            relations.append(self.test(self.rng.choice(self.table.columns)))
        if self.chance(0.2):
            self.rng.shuffle(relations)
        return " WHERE " + " AND ".join(relations) if relations else ""

    # ---- SELECT ----

    def selector(self, table: Table, number: int) -> str:
        column = self.rng.choice(table.columns)
        name, of = column.name, column.type
        choices = [
            name,
            name,
            f"token({', '.join(each.name for each in table.partition)})",
            f"toJson({name})",
        ]
        if of.name == "decimal" or of.members:
            choices.pop()
        if not of.unfrozen and of.name != "counter" and (column not in table.keys or self.chance(0.1)):
            choices += [f"ttl({name}) / 100000 AS n{number}"] * (2 if table is self.table else 0)
            choices += [f"writetime({name})"] * (3 if table.flavor == "dated" else 0)
        if of.fields:
            choices += [f"{self.field(column).name} AS n{number}"] * 3
        if of.name in ("set", "map"):
            choices.append(f"{name}[{self.value(of.members[0])}] AS n{number}")
        if of.name in ("decimal", "varint"):
            choices.append(f"{name} {self.rng.choice('+-*/')} {self.rng.choice(['30', '-7'])}")
        if of.name in NUMBERS and of.name not in ("decimal", "varint"):
            choices.append(f"{name} {self.rng.choice('+-*')} {self.rng.choice(['2', '0.5', name])}")
            # Cassandra cannot cast a descending column to its own type.
            types = {"int", "bigint", "tinyint", "double", "text"} - {of.name if column in table.keys else ""}
            choices.append(f"cast({name} AS {self.rng.choice(sorted(types))})")
        if of.name in ("timeuuid", "timestamp", "date"):
            functions = ["toTimestamp", "toUnixTimestamp"] + ["toDate"] * ("-1" not in of.values)
            choices.append(f"{self.rng.choice(functions)}({name})")
            choices.append(f"cast({name} AS text)")
        return self.rng.choice(choices)

    def aggregate(self, table: Table) -> str:
        column = self.rng.choice(table.columns)
        functions = ["count"] + ["min", "max"] * (column.type.name != "duration")
        functions += ["sum", "avg"] * 2 * (column.type.name in [*NUMBERS, "counter"])
        return "count(*)" if self.chance(0.3) else f"{self.rng.choice(functions)}({column.name})"

    def restrictions(self, table: Table) -> list[str]:
        relations = []
        if self.chance(0.7):
            relations = [self.fixed(column, 0.25) for column in table.partition] + self.clustering_range(
                table
            )
        elif self.chance(0.4):
            # SASI takes > on a token for >=.
            sides = (SLICES[:2], SLICES[3 if self.has_index(SASI) else 2 :])
            relations = [self.token_bound(table, side) for side in sides if self.chance(0.7)]
        elif self.chance(0.2):
            relations = self.clustering_range(table)
        if self.chance(0.5 if table.indexes else 0.25):
            indexed = [c for c in table.columns if any(c.name in target for target in table.indexes)]
            # SASI ignores a filter on the partition key.
            columns = table.columns[len(table.partition) if self.has_index(SASI) else 0 :]
            relations += [self.test(column) for column in self.some(columns + indexed * 4, 1, 2)]
        return relations

    def order_by(self, table: Table) -> str:
        start = self.rng.choice([0, 0, 0, len(table.clustering) - 1])
        reverse = self.chance(0.6)
        order = list(zip(table.clustering, table.descending, strict=True))[
            start : self.rng.randint(start + 1, len(table.clustering))
        ]
        directions = (
            f"{c.name} {'DESC' if down ^ reverse ^ self.chance(0.04) else 'ASC'}" for c, down in order
        )
        return " ORDER BY " + ", ".join(directions)

    def select(self) -> str:
        table = self.table.view if self.table.view and self.chance(0.3) else self.table
        shape = self.rng.choices(["star", "selectors", "aggregates", "distinct"], [4, 4, 3, 1])[0]
        relations = self.restrictions(table)
        selectors = [self.selector(table, number) for number in range(self.rng.randint(1, 4))]
        if shape == "aggregates":
            selectors = selectors[: self.rng.randrange(2)] + [self.aggregate(table) for _ in range(2)]
        elif shape == "distinct":
            selectors = [column.name for column in table.partition + self.some(table.statics, 0, 2)]
            relations = [each for each in relations if "c0" not in each or self.chance(0.1)]

        statement = "SELECT " + "DISTINCT " * (shape == "distinct")
        statement += "*" if shape == "star" else ", ".join(dict.fromkeys(selectors))
        statement += f" FROM {table.name}"
        if relations:
            statement += " WHERE " + " AND ".join(self.rng.sample(relations, len(relations)))
        if self.chance(0.5 if shape == "aggregates" else 0.05):
            start = self.rng.choice([0, 0, 0, len(table.partition)])
            grouped = (
                table.keys[start : self.rng.randint(len(table.partition), len(table.keys))] or table.partition
            )
            statement += " GROUP BY " + ", ".join(column.name for column in grouped)
        if table.clustering and self.chance(0.3 if any("p0" in each for each in relations) else 0.02):
            statement += self.order_by(table)
        if self.chance(0.15):
            statement += f" PER PARTITION LIMIT {self.rng.randint(1, 3)}"
        if self.chance(0.25):
            statement += f" LIMIT {self.rng.choice([0, *range(1, 6), *range(1, 6)])}"
        return statement + " ALLOW FILTERING" * self.chance(0.5)

    # ---- Writes ----

    def using(self, ttl: bool) -> str:
        parts = [f"TIMESTAMP {self.timestamps.pop()}"] if self.table.flavor == "dated" else []
        if ttl and self.chance(0.2):
            parts.append(f"TTL {self.rng.choice([0, 150000, 250000, 350000, 350000, -1])}")
        return " USING " + " AND ".join(parts) if parts else ""

    def targets(self, statics: bool) -> list[Column]:
        if statics and self.table.statics and self.chance(0.2):
            return self.some(self.table.statics)
        return self.some(self.table.regulars + (self.table.statics if statics else []))

    def key_of(self, targets: list[Column], key: list[str] | None, lists: float) -> str:
        """Restricts the partition key, and the whole key unless the targets are all static."""
        if key is not None:
            return " WHERE " + " AND ".join(
                f"{c.name} = {v}" for c, v in zip(self.table.keys, key, strict=False)
            )
        relations = [self.fixed(column, lists) for column in self.table.partition]
        if not targets or any(column not in self.table.statics for column in targets) or self.chance(0.1):
            relations += self.prefix(self.table.clustering, lists)
        return self.where(relations)

    def condition(self) -> str:
        if self.chance(0.3):
            return " IF EXISTS"
        columns = self.some(self.table.regulars + self.table.statics, 1, self.rng.choice([1, 1, 2]))
        return " IF " + " AND ".join(self.test(column, in_if=True) for column in columns)

    def element(self, column: Column) -> str:
        of = column.type
        return f"{column.name}[{self.rng.randrange(3) if of.name == 'list' else self.value(of.members[0])}]"

    def assignment(self, column: Column) -> str:
        name, of = column.name, column.type
        if of.name == "counter":
            return f"{name} = {name} {self.rng.choice('+-')} {self.value(of)}"
        if of.fields and self.chance(0.05 if of.frozen else 0.7):
            field = self.field(column)
            return f"{field.name} = {self.value(field.type, 0.2)}"
        if not self.chance(0.8 if of.unfrozen else 0.05):
            return f"{name} = {self.value(of, 0.2)}"
        if not of.members:
            # Cassandra loses an addition to a row if only the statics are tested.
            return f"{name} = {'' if self.table.statics else name + ' + '}{self.value(of, 0)}"
        removed = "{" + self.value(of.members[0]) + "}" if of.name == "map" else self.value(of, 0)
        choices = [
            f"{name} = {name} + {self.value(of, 0)}",
            f"{name} += {self.value(of, 0)}",
        ]
        # Cassandra does not find in a list what it held before its type gained a field.
        if of.name != "list" or not of.user_types():
            choices.append(f"{name} -= {removed}")
        if of.name == "list" or self.chance(0.1):
            choices.append(f"{name} = {self.value(of, 0)} + {name}")
        if of.name != "set" or self.chance(0.1):
            choices.append(f"{self.element(column)} = {self.value(of.members[-1], 0.2)}")
        return self.rng.choice(choices)

    def insert(self, conditional: bool, key: list[str] | None) -> str:
        targets = self.targets(key is None)[: self.rng.choice([0, 3, 3, 3, 3, 3])]
        only_statics = (
            targets and all(column in self.table.statics for column in targets) and self.chance(0.7)
        )
        keys = (
            self.table.partition if only_statics or (key is None and self.chance(0.01)) else self.table.keys
        )
        values = key or [self.value(column.type) for column in keys]
        values = values + [self.value(column.type, 0.15) for column in targets]
        names = ", ".join(column.name for column in keys + targets)
        ending = " IF NOT EXISTS" * conditional + self.using(True)
        return f"INSERT INTO {self.table.name} ({names}) VALUES ({', '.join(values)}){ending}"

    def update(self, conditional: bool, key: list[str] | None) -> str:
        targets = self.targets(key is None)
        using = self.using(self.table.flavor != "counters")
        assignments = ", ".join(self.assignment(column) for column in targets)
        # A list's position may be missing in one row and not in the next.
        lists = 0 if "]" in assignments else 0.02 if conditional else 0.1
        condition = self.condition() if conditional else ""
        return (
            f"UPDATE {self.table.name}{using} SET {assignments}{self.key_of(targets, key, lists)}{condition}"
        )

    def deletion(self, column: Column) -> str:
        if column.type.fields and not column.type.frozen and self.chance(0.6):
            return self.field(column).name
        return self.element(column) if column.type.unfrozen and self.chance(0.6) else column.name

    def delete(self, conditional: bool, key: list[str] | None) -> str:
        table = self.table
        targets = self.targets(key is None) if self.chance(0.5) else []
        names = ", ".join(map(self.deletion, targets))
        if not targets and key is None and not conditional and self.chance(0.6):
            rows = self.clustering_range(table)
            # The delete of a range of uuids hides no later write.
            if table.flavor == "dated" and any(column.type.name == "uuid" for column in table.clustering):
                rows = [each for each in rows if not re.search(" [<>]=? ", each)]
            where = self.where([self.fixed(c, 0.1) for c in table.partition] + rows)
        else:
            where = self.key_of(targets, key, 0 if "]" in names else 0.02 if conditional else 0.1)
        condition = self.condition() if conditional else ""
        return f"DELETE {names} FROM {table.name}{self.using(False)}{where}{condition}"

    def write(self, conditional: bool, key: list[str] | None = None) -> str:
        if self.table.flavor == "counters":
            return self.update(conditional, key)
        return self.rng.choices([self.insert, self.update, self.delete], [5, 5, 2])[0](conditional, key)

    def batch(self, conditional: bool) -> str:
        """Each statement has a row of its own, for on a tie the later write wins here."""
        table = self.table
        partition = [self.rng.choice(column.type.values) for column in table.partition]
        keys = [[self.rng.choice(column.type.values) for column in table.keys] for _ in range(3)]
        if conditional and self.chance(0.95):
            keys = [partition + key[len(partition) :] for key in keys]
        members = [
            self.write(conditional and self.chance(0.7), list(key)) for key in dict.fromkeys(map(tuple, keys))
        ]
        kind = "COUNTER " if table.flavor == "counters" else self.rng.choice(["", "UNLOGGED "])
        return f"BEGIN {kind}BATCH {'; '.join(members)} APPLY BATCH"

    def alter_type(self, of: Type) -> str:
        """Only fields that no literal names are renamed."""
        old, new = self.rng.sample(["m", "n", "o"], 2)
        return f"ALTER TYPE {of.name} " + self.rng.choice([f"ADD {new} int", f"RENAME {old} TO {new}"])

    def replace_column(self) -> list[str]:
        """Cassandra cannot add a column again if it has a user-defined type."""
        columns = [column for column in self.table.regulars if not column.type.user_types()]
        return [
            f"ALTER TABLE {self.table.name} {change}"
            for column in self.rng.sample(columns, min(len(columns), 1))
            for change in (f"DROP {column.name}", f"ADD {column.name} {column.type}")
        ]

    def statement(self, reading: float) -> str:
        """Cassandra may overlook a bad value in a statement that turns out to have nothing to do."""
        while True:
            self.flawed = False
            statement = self.any_statement(reading)
            flawed = self.flawed or re.search(r"TTL -1|[<>]=? (\[]|{})", statement)
            if not (flawed and re.search(r" IF |IN \(\)|FILTERING|[<>]=? null", statement)):
                return statement

    def any_statement(self, reading: float) -> str:
        types = [each for column in self.table.columns for each in column.type.user_types()]
        # SAI misses values that were written before their type gained a field.
        if types and self.chance(0.006) and not self.has_index("sai"):
            return self.alter_type(self.rng.choice(types))
        if self.chance(reading):
            return self.select()
        conditional = self.chance(0.25 if self.table.flavor == "plain" else 0.01)
        return self.batch(conditional) if self.chance(0.12) else self.write(conditional)

    def statements(self, count: int) -> list[str]:
        everything = f"SELECT * FROM {self.table.name}"
        statements = [
            everything if number % 20 == 19 else self.statement(0.1 if number < 20 else 0.55)
            for number in range(count)
        ]
        # Cassandra would hide later writes that are dated before the drop.
        if self.table.flavor == "plain":
            statements[count // 2 : count // 2] = [*self.replace_column(), everything]
        return statements
