// An application's work, through the Java driver. Arguments: PORT ROLE PASSWORD.

import com.datastax.dse.driver.api.core.config.DseDriverOption;
import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.config.DefaultDriverOption;
import com.datastax.oss.driver.api.core.config.DriverConfigLoader;
import com.datastax.oss.driver.api.core.cql.BatchStatement;
import com.datastax.oss.driver.api.core.cql.BatchType;
import com.datastax.oss.driver.api.core.cql.PreparedStatement;
import com.datastax.oss.driver.api.core.cql.Row;
import com.datastax.oss.driver.api.core.metadata.schema.KeyspaceMetadata;
import com.datastax.oss.driver.api.core.servererrors.AlreadyExistsException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

class JavaDriver {
    static final Instant NOON = Instant.parse("2025-01-01T12:00:00.123Z");
    static final String TABLE =
        "CREATE TABLE from_java.events (k text, c int, at timestamp, tags set<text>, spot frozen<point>,"
        + " PRIMARY KEY (k, c)) WITH CLUSTERING ORDER BY (c DESC) AND gc_grace_seconds = 5";

    public static void main(String[] arguments) {
        var config = DriverConfigLoader.programmaticBuilder()
            .withString(DefaultDriverOption.PROTOCOL_COMPRESSION, "lz4")
            .withDuration(DefaultDriverOption.REQUEST_TIMEOUT, Duration.ofMinutes(1))
            .withDuration(DefaultDriverOption.METADATA_SCHEMA_REQUEST_TIMEOUT, Duration.ofMinutes(1))
            .withBoolean(DseDriverOption.MONITOR_REPORTING_ENABLED, false)
            .build();
        try (var session = CqlSession.builder()
                .addContactPoint(new InetSocketAddress("127.0.0.1", Integer.parseInt(arguments[0])))
                .withLocalDatacenter("datacenter1")
                .withAuthCredentials(arguments[1], arguments[2])
                .withConfigLoader(config)
                .build()) {
            var keyspace = define(session);
            write(session, keyspace);
            read(session);
        }
    }

    static KeyspaceMetadata define(CqlSession session) {
        session.execute("CREATE KEYSPACE from_java"
            + " WITH replication = {'class': 'NetworkTopologyStrategy', 'datacenter1': 1}");
        session.execute("CREATE TYPE from_java.point (x int, y int)");
        assert session.execute(TABLE).getExecutionInfo().isSchemaInAgreement();
        try {
            session.execute(TABLE);
            assert false;
        } catch (AlreadyExistsException expected) {
            assert expected.getMessage().contains("from_java.events");
        }

        var keyspace = session.getMetadata().getKeyspace("from_java").orElseThrow();
        var described = keyspace.getTable("events").orElseThrow().describe(false);
        assert described.contains("\"c\" DESC") && described.contains("gc_grace_seconds = 5") : described;
        return keyspace;
    }

    static void write(CqlSession session, KeyspaceMetadata keyspace) {
        PreparedStatement insert =
            session.prepare("INSERT INTO from_java.events (k, c, at, tags, spot) VALUES (?, ?, ?, ?, ?)");
        var point = keyspace.getUserDefinedType("point").orElseThrow();

        IntStream.range(0, 498)
            .mapToObj(c -> insert.bind("a", c, NOON, Set.of("x", "y"), point.newValue(c, -c)))
            .map(statement -> session.executeAsync(statement).toCompletableFuture())
            .toList()
            .forEach(answer -> answer.join());
        session.execute(BatchStatement.newInstance(BatchType.LOGGED, insert.bind("a", 498), insert.bind("a", 499)));
        assert !session.execute("INSERT INTO from_java.events (k, c) VALUES (?, ?) IF NOT EXISTS", "a", 1)
            .wasApplied();

        var ring = session.getMetadata().getTokenMap().orElseThrow();
        var key = insert.bind("a", 0).getRoutingKey();
        assert ring.getReplicas("from_java", key).size() == 1;
        assert ring.newToken(key).equals(session.execute("SELECT token(k) FROM from_java.events").one().getToken(0));
    }

    static void read(CqlSession session) {
        var select = session.prepare("SELECT * FROM from_java.events WHERE k = :k");
        List<Row> rows = session.execute(select.bind().setString("k", "a").setPageSize(7)).all();
        Row row = rows.get(2);

        assert rows.stream().map(each -> 499 - each.getInt("c")).toList()
            .equals(IntStream.range(0, 500).boxed().toList());
        assert rows.get(0).isNull("at") && row.getInstant("at").equals(NOON);
        assert row.getSet("tags", String.class).equals(Set.of("x", "y"));
        assert row.getUdtValue("spot").getInt("y") == -497;

        // The driver keeps the columns that it was told of, so it must not be sent others in silence.
        session.execute("ALTER TABLE from_java.events ADD added int");
        assert session.execute(select.bind("a")).all().get(2).getInstant("at").equals(NOON);
    }
}
