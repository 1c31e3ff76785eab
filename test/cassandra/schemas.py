"""Random tables, whose columns have so few values that statements keep meeting."""

import random
from dataclasses import dataclass, field

# Each type's edges, and values whose order or token is easy to get wrong.
SCALARS = {
    "ascii": ["'a'", "'B'", "'ab'", "'it''s'", "'~'"],
    "bigint": ["0", "-1", "200", "9223372036854775807", "-9223372036854775808", "4294967296"],
    "blob": ["0x00", "0xff", "0x00ff", "0xCAFE", "0x80000000000000000000000000000000ff"],
    "boolean": ["true", "false"],
    "date": ["'1970-01-01'", "'1969-12-31'", "'2024-02-29'", "'9999-12-31'", "2147483700"],
    "decimal": ["0", "-1.5", "2.25", "100", "0.001", "123456789012345678901234567890.5"],
    "double": ["0.0", "-1.5", "1e100", "3", "1.0E-5", "-Infinity", "0.1"],
    "duration": ["1h30m", "-2d", "1y2mo3w", "P1DT2H", "1500ms"],
    "float": ["0.0", "-2.5", "0.1", "16777216", "1.0E-4", "Infinity"],
    "inet": ["'10.0.0.1'", "'192.168.1.1'", "'2001:db8::7'", "'::1'"],
    "int": ["0", "1", "-1", "7", "2147483647", "-2147483648"],
    "smallint": ["0", "-300", "5", "32767", "-32768"],
    "text": ["'a'", "'B'", "'é'", "'wide-column café ñ'", "'a\"\\'", "'ab'", "'😀'"],
    "time": ["'00:00:00'", "'06:45:09.25'", "'23:59:59.999999'", "1000"],
    "timestamp": [
        "0",
        "-1",
        "'2021-07-04 18:30:00.123+0200'",
        "'1999-12-31T23:59Z'",
        "'2038-01-20'",
        "'2022-7-6 1:08 PST'",
        "'2022-11-06 01:30 EDT'",
        "'2022-07-06 GMT+02:00'",
    ],
    "timeuuid": [
        "f81d4fae-7dec-11d0-a765-00a0c91e6bf6",
        "f81d4fae-7dec-11d0-8080-808080808080",
        "f81d4fae-7dec-11d0-7f7f-7f7f7f7f7f7f",
        "00000000-7ded-11d0-a765-00a0c91e6bf6",
        "50554d6e-29bb-11e5-b345-feff819cdc9f",
    ],
    "tinyint": ["0", "-1", "3", "127", "-128"],
    "uuid": [
        "f81d4fae-7dec-11d0-a765-00a0c91e6bf6",
        "50554d6e-29bb-11e5-b345-feff819cdc9f",
        "00000000-0000-4000-8000-000000000001",
        "ffffffff-ffff-4fff-bfff-ffffffffffff",
        "a0000000-0000-3000-8000-000000000000",
    ],
    "varint": ["0", "-129", "128", "255", "123456789012345678901234567890"],
}
# Beyond PostgreSQL's range, so they are only bounds.
FAR = {
    "timestamp": ["9223372036854775807", "-9223372036854775808", "9000000000000000000", "-900000000000000"],
    "date": ["0", "4294967295", "1", "4294967290"],
}
SASI = "org.apache.cassandra.index.sasi"
NUMBERS = ["bigint", "decimal", "double", "float", "int", "smallint", "tinyint", "varint"]
ORDERED = [name for name in SCALARS if name != "duration"]
# inet keys sort as in PostgreSQL, which is deliberate.
CLUSTERING = [name for name in ORDERED if name != "inet"]


@dataclass
class Type:
    name: str
    members: list["Type"] = field(default_factory=list)
    frozen: bool = False
    values: list[str] = field(default_factory=list)
    fields: list[str] = field(default_factory=list)  # Only a user-defined type has them.

    def __str__(self) -> str:
        if self.fields:
            return f"frozen<{self.name}>" if self.frozen else self.name
        text = f"{self.name}<{', '.join(map(str, self.members))}>" if self.members else self.name
        return f"frozen<{text}>" if self.frozen else text

    @property
    def unfrozen(self) -> bool:
        return self.name in ("list", "set", "map") and not self.frozen

    def user_types(self) -> list["Type"]:
        """Those in it, each after those that it uses."""
        return [each for member in self.members for each in member.user_types()] + [self] * bool(self.fields)


def scalar(rng: random.Random, names: list[str], count: int = 4) -> Type:
    name = rng.choice(names)
    return Type(name, values=rng.sample(SCALARS[name], min(count, len(SCALARS[name]))))


def compound_literal(rng: random.Random, of: Type) -> str:
    """Two that differ are different values."""
    if of.fields:
        given = [
            (name, rng.choice(member.values)) for name, member in zip(of.fields, of.members, strict=True)
        ]
        pairs = [f"{name}: {value}" for name, value in given if rng.random() < 0.7]
        return "{" + ", ".join(pairs or [f"{of.fields[0]}: null"]) + "}"
    if of.name == "tuple":
        return "(" + ", ".join(rng.choice([*member.values, "null"]) for member in of.members) + ")"
    first, last = of.members[0].values, of.members[-1].values
    count = rng.randrange(4)
    if of.name == "map":
        keys = sorted(rng.sample(first, min(count, len(first))))
        return "{" + ", ".join(f"{key}: {rng.choice(last)}" for key in keys) + "}"
    items = rng.choices(first, k=count)
    return f"[{', '.join(items)}]" if of.name == "list" else f"{{{', '.join(sorted(set(items)))}}}"


def compound(rng: random.Random, frozen: bool, nested: bool = False) -> Type:
    name = rng.choice(["list", "set", "map", "tuple", "user"])

    def member(names: list[str]) -> Type:
        return compound(rng, True, True) if not nested and rng.random() < 0.3 else scalar(rng, names)

    # Cassandra spells 100 as a decimal key of a map in a way of its own.
    members = [member([each for each in ORDERED if each != "decimal"])]
    members += [member(ORDERED)] if name in ("map", "tuple") else []
    result = Type(name, members, frozen and name != "tuple")
    if name == "user":
        result.name = f"u{rng.randrange(10**9)}"
        result.fields = ["a", '"B"', "key"][: rng.randint(1, 3)]
        result.members = [member([each for each in ORDERED if each != "decimal"]) for _ in result.fields]
    result.values = list(dict.fromkeys(compound_literal(rng, result) for _ in range(5)))
    return result


@dataclass
class Column:
    name: str
    type: Type


@dataclass
class Table:
    name: str
    flavor: str  # "plain", "dated" (every write has its own timestamp) or "counters"
    partition: list[Column]
    clustering: list[Column]
    descending: list[bool]
    statics: list[Column] = field(default_factory=list)
    regulars: list[Column] = field(default_factory=list)
    default_ttl: int = 0
    indexes: list[str] = field(default_factory=list)
    index_classes: list[str] = field(default_factory=list)  # For each index, its USING or "".
    view: "Table | None" = None

    @property
    def keys(self) -> list[Column]:
        return self.partition + self.clustering

    @property
    def columns(self) -> list[Column]:
        return self.keys + self.statics + self.regulars

    def primary_key(self) -> str:
        partition = ", ".join(column.name for column in self.partition)
        return f"PRIMARY KEY (({partition}){''.join(', ' + column.name for column in self.clustering)})"

    def options(self) -> str:
        options = [f"default_time_to_live = {self.default_ttl}"] if self.default_ttl else []
        if self.clustering:
            order = zip(self.clustering, self.descending, strict=True)
            directions = ", ".join(f"{column.name} {'DESC' if down else 'ASC'}" for column, down in order)
            options.append(f"CLUSTERING ORDER BY ({directions})")
        return " WITH " + " AND ".join(options) if options else ""

    def definition(self) -> list[str]:
        columns = "".join(
            f"{c.name} {c.type}{' STATIC' if c in self.statics else ''}, " for c in self.columns
        )
        statements = [
            f"CREATE TYPE {of.name} ({', '.join(map('{} {}'.format, of.fields, of.members))})"
            for column in self.columns
            for of in column.type.user_types()
        ]
        statements += [f"CREATE TABLE {self.name} ({columns}{self.primary_key()}){self.options()}"]
        statements += [
            f"CREATE {'CUSTOM ' * (SASI in using)}INDEX ON {self.name} ({target}){using}"
            for target, using in zip(self.indexes, self.index_classes, strict=True)
        ]
        if view := self.view:
            selected = ", ".join(column.name for column in view.columns)
            restricted = " AND ".join(f"{column.name} IS NOT NULL" for column in view.keys)
            statements.append(
                f"CREATE MATERIALIZED VIEW {view.name} AS SELECT {selected} FROM {self.name} "
                f"WHERE {restricted} {view.primary_key()}{view.options()}"
            )
        return statements


def random_view(rng: random.Random, base: Table) -> Table:
    added, *regulars = base.regulars
    keys = rng.sample([added, *base.keys], len(base.keys) + 1)
    reversed_in_base = [column for column, down in zip(base.clustering, base.descending, strict=True) if down]
    keys.sort(key=lambda column: (column.type.name != "inet", column in reversed_in_base))
    cut = max(1, sum(column.type.name == "inet" for column in keys))
    descending = [rng.random() < 0.4 for _ in keys[cut:]]
    return Table(f"{base.name}_view", base.flavor, keys[:cut], keys[cut:], descending, regulars=regulars)


def index_target(rng: random.Random, column: Column) -> str:
    if column.type.unfrozen and column.type.name == "map":
        return f"{rng.choice(['KEYS', 'VALUES', 'ENTRIES'])}({column.name})"
    return f"FULL({column.name})" if column.type.frozen and not column.type.fields else column.name


def add_sasi_indexes(rng: random.Random, table: Table) -> None:
    for column, name in zip(
        table.regulars[1:], ["text", rng.choice(["text", "int", "timestamp"])], strict=True
    ):
        column.type = scalar(rng, [name], 6)
        options = {"mode": rng.choice(["PREFIX", "CONTAINS"]) if name == "text" else "PREFIX"}
        if name == "text" and rng.random() < 0.5:
            options |= {"analyzer_class": f"{SASI}.analyzer.NonTokenizingAnalyzer", "case_sensitive": "false"}
        table.indexes.append(column.name)
        table.index_classes.append(f" USING '{SASI}.SASIIndex' WITH OPTIONS = {options}")


def random_table(rng: random.Random, number: int) -> Table:
    flavor = ["plain", "plain", "dated", "plain", "plain", "counters", "plain", "dated"][number % 8]
    npartition = rng.choice([1, 1, 2])
    nclustering = rng.choice([0, 1, 1, 2, 2, 3])

    def value_type() -> Type:
        if flavor == "counters":
            return Type("counter", values=["0", "1", "2", "5", "-3"])
        if rng.random() < 0.4:
            return compound(rng, frozen=rng.random() < 0.25)
        return scalar(rng, rng.choice([NUMBERS, list(SCALARS)]))

    def key_type(names: list[str], count: int = 4) -> Type:
        if rng.random() > 0.25:
            return scalar(rng, names, count)
        result = compound(rng, frozen=True)
        result.values = result.values[:count]
        return result

    table = Table(
        f"t{number}",
        flavor,
        [Column(f"p{i}", key_type(ORDERED, 4 // npartition)) for i in range(npartition)],
        [Column(f"c{i}", key_type(CLUSTERING, 5 - nclustering)) for i in range(nclustering)],
        [rng.random() < 0.4 for _ in range(nclustering)],
    )
    table.statics = [Column(f"s{i}", value_type()) for i in range(rng.randrange(3) if nclustering else 0)]
    table.regulars = [Column(name, value_type()) for name in rng.sample(["v", "w", "x", '"Y"'], 3)]
    if flavor == "counters":
        return table

    table.regulars[0].type = key_type(ORDERED)
    table.default_ttl = rng.choice([0, 0, 0, 950000])
    if rng.random() < 0.4:
        indexable = [c for c in table.columns[npartition == 1 :] if c.type.name != "duration"]
        # Cassandra loses rows when it reads the index of a static column.
        indexable = [c for c in indexable if c not in table.statics]
        table.indexes = [index_target(rng, column) for column in rng.sample(indexable, rng.choice([1, 1, 2]))]
        sai = rng.random() < 0.5
        table.index_classes = [" USING 'sai'" * (sai and rng.random() < 0.9) for _ in table.indexes]
    elif rng.random() < 0.2:
        add_sasi_indexes(rng, table)
    if flavor == "plain" and rng.random() < 0.4:
        table.view = random_view(rng, table)
    return table
