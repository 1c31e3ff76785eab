/*
 * What pgbench is to the other side: drives Cassandra through its Java driver, with prepared statements.
 *
 * It runs under test/cassandra/with-node, and stays for a whole benchmark so that its own code is compiled
 * too. Each line of input is a command, and each gets one line of output; fields are separated by tabs.
 */

import com.datastax.driver.core.Cluster;
import com.datastax.driver.core.PreparedStatement;
import com.datastax.driver.core.ResultSet;
import com.datastax.driver.core.ResultSetFuture;
import com.datastax.driver.core.Row;
import com.datastax.driver.core.Session;
import com.datastax.driver.core.SocketOptions;
import com.datastax.driver.core.Statement;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.OffsetDateTime;
import java.util.Arrays;
import java.util.Date;
import java.util.Iterator;
import java.util.List;
import java.util.StringJoiner;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.HdrHistogram.ConcurrentHistogram;
import org.HdrHistogram.Histogram;

public class CassandraClient {
    private static final String INSERT =
            "INSERT INTO bench.messages (channel, sent, id, author, body) VALUES (?, ?, ?, ?, ?)";
    private static final int LOAD_CONCURRENCY = 128;
    private static final int LOAD_REPORT_ROWS = 250_000;

    private final Session session;
    private final AtomicLong nextId = new AtomicLong(1L << 32);

    CassandraClient(Session session) {
        this.session = session;
    }

    public static void main(String[] arguments) throws IOException {
        var input = new BufferedReader(new InputStreamReader(System.in));
        try (Cluster cluster = Cluster.builder()
                .addContactPoint("127.0.0.1")
                .withPort(Integer.parseInt(System.getenv("CASSANDRA_PORT")))
                .withSocketOptions(new SocketOptions().setReadTimeoutMillis(120_000))
                .withoutMetrics()
                .build()) {
            var client = new CassandraClient(cluster.connect());
            System.out.println(System.getenv("CASSANDRA_PID"));
            for (String line; (line = input.readLine()) != null; ) {
                System.out.println(client.obey(line.split("\t")));
            }
        }
    }

    private String obey(String[] command) throws IOException {
        return switch (command[0]) {
            case "cql" -> cells(session.execute(command[1]));
            case "load" -> load(Path.of(command[1]));
            case "read" -> time(command, reads(command[4], Long.parseLong(command[3])));
            case "upsert" -> time(command, upserts(Long.parseLong(command[3]), tail(command, 4)));
            default -> throw new IllegalArgumentException("unknown command " + command[0]);
        };
    }

    private static List<String> tail(String[] fields, int from) {
        return Arrays.asList(fields).subList(from, fields.length);
    }

    private static String cells(ResultSet rows) {
        var cells = new StringJoiner("\t");
        for (Row row : rows) {
            for (int i = 0; i < row.getColumnDefinitions().size(); i++) {
                Object value = row.getObject(i);
                cells.add(String.valueOf(value instanceof Date date ? date.getTime() : value));
            }
        }
        return cells.toString();
    }

    /** Inserts a file that was written for COPY, and answers with the number of rows. */
    private String load(Path file) throws IOException {
        PreparedStatement insert = session.prepare(INSERT);
        var count = new AtomicLong();
        try (Stream<String> stream = Files.lines(file)) {
            Iterator<String> lines = stream.iterator();
            run(LOAD_CONCURRENCY, () -> {
                String[] cells;
                synchronized (lines) {
                    if (!lines.hasNext()) {
                        return null;
                    }
                    cells = lines.next().split("\t");
                    if (count.incrementAndGet() % LOAD_REPORT_ROWS == 0) {
                        System.err.printf("         %,d rows%n", count.get());
                    }
                }
                Date sent = Date.from(OffsetDateTime.parse(cells[1].replace(' ', 'T') + ":00").toInstant());
                return insert.bind(Long.valueOf(cells[0]), sent, Long.valueOf(cells[2]), cells[3], cells[4]);
            });
        }
        return count.toString();
    }

    private Supplier<Statement> reads(String query, long channels) {
        PreparedStatement select = session.prepare(query);
        return () -> select.bind(ThreadLocalRandom.current().nextLong(channels));
    }

    /** New messages, whose texts are authors and bodies by turns. */
    private Supplier<Statement> upserts(long channels, List<String> texts) {
        PreparedStatement insert = session.prepare(INSERT);
        return () -> {
            var random = ThreadLocalRandom.current();
            int author = 2 * random.nextInt(texts.size() / 2);
            return insert.bind(random.nextLong(channels), new Date(), nextId.getAndIncrement(),
                    texts.get(author), texts.get(author + 1));
        };
    }

    /** The command gives the concurrency and the seconds. Answers with operations, seconds and p99. */
    private String time(String[] command, Supplier<Statement> statements) {
        long start = System.nanoTime();
        long end = start + Long.parseLong(command[2]) * 1_000_000_000;
        Histogram latencies =
                run(Integer.parseInt(command[1]), () -> System.nanoTime() < end ? statements.get() : null);
        double seconds = (System.nanoTime() - start) / 1e9;
        return latencies.getTotalCount() + "\t" + seconds + "\t" + latencies.getValueAtPercentile(99) / 1e9;
    }

    /** Keeps so many statements in flight until the supplier gives null. Any failure is thrown. */
    private Histogram run(int concurrency, Supplier<Statement> statements) {
        var latencies = new ConcurrentHistogram(3_600_000_000_000L, 3);
        var lanes = new CompletableFuture<?>[concurrency];
        for (int i = 0; i < concurrency; i++) {
            var lane = new CompletableFuture<Void>();
            lanes[i] = lane;
            sendNext(statements, latencies, lane);
        }
        CompletableFuture.allOf(lanes).join();
        return latencies;
    }

    private void sendNext(Supplier<Statement> statements, Histogram latencies, CompletableFuture<Void> lane) {
        Statement statement = statements.get();
        if (statement == null) {
            lane.complete(null);
            return;
        }

        long start = System.nanoTime();
        ResultSetFuture answer = session.executeAsync(statement);
        answer.addListener(() -> {
            try {
                answer.getUninterruptibly();
                latencies.recordValue(System.nanoTime() - start);
                sendNext(statements, latencies, lane);
            } catch (RuntimeException failure) {
                lane.completeExceptionally(failure);
            }
        }, Runnable::run);
    }
}
