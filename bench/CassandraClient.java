/*
 * Drives either server through Cassandra's Java driver, with prepared statements.
 *
 * It runs under test/cassandra/with-node, and stays for a whole benchmark so that its own code is compiled
 * too. Each line of input is a port on 127.0.0.1 and a command, and gets one line of output; fields are
 * separated by tabs.
 */

import com.datastax.driver.core.Cluster;
import com.datastax.driver.core.PoolingOptions;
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
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.StringJoiner;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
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

    // Never the same in two runs of this program, so that every upsert is of a new row.
    private final AtomicLong nextId = new AtomicLong(System.currentTimeMillis() * 10_000);

    CassandraClient(String port) {
        session = Cluster.builder()
                .addContactPoint("127.0.0.1")
                .withPort(Integer.parseInt(port))
                .withSocketOptions(new SocketOptions().setReadTimeoutMillis(120_000))
                .withPoolingOptions(new PoolingOptions().setMaxQueueSize(1_000_000).setPoolTimeoutMillis(120_000))
                .withoutMetrics()
                .build()
                .connect();
    }

    public static void main(String[] arguments) throws IOException {
        var input = new BufferedReader(new InputStreamReader(System.in));
        var clients = new HashMap<String, CassandraClient>();
        try {
            System.out.printf("%s\t%s\t%d%n", System.getenv("CASSANDRA_PID"), System.getenv("CASSANDRA_PORT"),
                    ProcessHandle.current().pid());
            for (String line; (line = input.readLine()) != null; ) {
                String[] parts = line.split("\t", 2);
                CassandraClient client = clients.computeIfAbsent(parts[0], CassandraClient::new);
                System.out.println(client.obey(parts[1].split("\t")));
            }
        } finally {
            clients.values().forEach(client -> client.session.getCluster().close());
        }
    }

    private String obey(String[] command) throws IOException {
        return switch (command[0]) {
            case "cql" -> cells(session.execute(command[1]));
            case "load" -> load(Path.of(command[1]));
            case "saturate" -> saturate(Integer.parseInt(command[1]), nanos(command[2]), work(command));
            case "pace" -> pace(Double.parseDouble(command[1]), nanos(command[2]), work(command));
            default -> throw new IllegalArgumentException("unknown command " + command[0]);
        };
    }

    private static long nanos(String seconds) {
        return (long) (Double.parseDouble(seconds) * 1e9);
    }

    /** From the fourth field on: the kind of work, the number of channels, and what else it needs. */
    private Supplier<Statement> work(String[] command) {
        long channels = Long.parseLong(command[4]);
        return switch (command[3]) {
            case "keyed" -> keyed(command[5], channels);
            case "upsert" -> inserts(INSERT, channels, tail(command, 5));
            case "insert if new" -> inserts(INSERT + " IF NOT EXISTS", channels, tail(command, 5));
            default -> throw new IllegalArgumentException("unknown work " + command[3]);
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

    /** A statement whose one marker is a channel. */
    private Supplier<Statement> keyed(String text, long channels) {
        PreparedStatement statement = session.prepare(text);
        return () -> statement.bind(ThreadLocalRandom.current().nextLong(channels));
    }

    /** New messages, whose texts are authors and bodies by turns. */
    private Supplier<Statement> inserts(String text, long channels, List<String> texts) {
        PreparedStatement insert = session.prepare(text);
        return () -> {
            var random = ThreadLocalRandom.current();
            int author = 2 * random.nextInt(texts.size() / 2);
            return insert.bind(random.nextLong(channels), new Date(), nextId.getAndIncrement(),
                    texts.get(author), texts.get(author + 1));
        };
    }

    /** Operations, seconds and p99. */
    private static String timing(Histogram latencies, long start) {
        double seconds = (System.nanoTime() - start) / 1e9;
        return latencies.getTotalCount() + "\t" + seconds + "\t" + latencies.getValueAtPercentile(99) / 1e9;
    }

    private String saturate(int concurrency, long duration, Supplier<Statement> statements) {
        long start = System.nanoTime();
        return timing(run(concurrency, () -> System.nanoTime() - start < duration ? statements.get() : null), start);
    }

    /** Sends so many a second, answered or not. Latency counts from when each was due. */
    private String pace(double rate, long duration, Supplier<Statement> statements) {
        var latencies = new ConcurrentHistogram(3_600_000_000_000L, 3);
        var done = new CompletableFuture<Void>();
        long count = (long) Math.ceil(rate * duration / 1e9);
        var left = new AtomicLong(count);
        long start = System.nanoTime();
        for (long i = 0; i < count; i++) {
            long due = start + (long) (i * 1e9 / rate);
            while (System.nanoTime() < due) {
                LockSupport.parkNanos(due - System.nanoTime());
            }
            send(statements.get(), due, latencies, done, () -> {
                if (left.decrementAndGet() == 0) {
                    done.complete(null);
                }
            });
        }
        done.join();
        return timing(latencies, start);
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
        send(statement, System.nanoTime(), latencies, lane, () -> sendNext(statements, latencies, lane));
    }

    private void send(
            Statement statement, long start, Histogram latencies, CompletableFuture<Void> failed, Runnable then) {
        ResultSetFuture answer = session.executeAsync(statement);
        answer.addListener(() -> {
            try {
                answer.getUninterruptibly();
                latencies.recordValue(System.nanoTime() - start);
                then.run();
            } catch (RuntimeException failure) {
                failed.completeExceptionally(failure);
            }
        }, Runnable::run);
    }
}
