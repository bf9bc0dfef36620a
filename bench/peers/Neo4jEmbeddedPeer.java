import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.BufferedReader;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.DoubleSupplier;
import org.neo4j.cli.AdminTool;
import org.neo4j.cli.ExecutionContext;
import org.neo4j.configuration.GraphDatabaseSettings;
import org.neo4j.configuration.connectors.BoltConnector;
import org.neo4j.dbms.api.DatabaseManagementServiceBuilder;
import org.neo4j.graphdb.GraphDatabaseService;
import org.neo4j.io.fs.DefaultFileSystemAbstraction;

/**
 * Neo4j, embedded, with no port. The arguments are options of its importer, and then statements
 * to run after the import. Calls that pass their request's "limit" of seconds are stopped.
 */
@SuppressWarnings("unchecked")
public class Neo4jEmbeddedPeer {
    static GraphDatabaseService database;

    static void importFiles(Path home, List<String> options) {
        var command = new ArrayList<>(List.of("database", "import", "full"));
        command.add(GraphDatabaseSettings.DEFAULT_DATABASE_NAME);
        command.add("--report-file=" + home.resolve("import.report"));
        command.addAll(options);
        var errors = new ByteArrayOutputStream();
        var context = new ExecutionContext(home, home, new PrintStream(PrintStream.nullOutputStream()),
                new PrintStream(errors), new DefaultFileSystemAbstraction());
        if (AdminTool.execute(context, command.toArray(String[]::new)) != 0) {
            throw new IllegalStateException(errors.toString());
        }
    }

    static Map<String, Object> load(Path home, List<String> arguments, DoubleSupplier clock) {
        double started = clock.getAsDouble();
        importFiles(home, arguments.stream().filter(each -> each.startsWith("--")).toList());
        database = new DatabaseManagementServiceBuilder(home)
                .setConfig(GraphDatabaseSettings.udc_enabled, false)
                .setConfig(BoltConnector.enabled, false)
                .setConfig(GraphDatabaseSettings.pagecache_memory, 1L << 30)
                .setConfig(GraphDatabaseSettings.transaction_monitor_check_interval, Duration.ofMillis(500))
                .build()
                .database(GraphDatabaseSettings.DEFAULT_DATABASE_NAME);
        arguments.stream().filter(each -> !each.startsWith("--")).forEach(database::executeTransactionally);
        // This waits for the indexes, and gives the planner their statistics.
        database.executeTransactionally("CALL db.prepareForReplanning()");
        return Map.of("seconds", clock.getAsDouble() - started,
                "version", org.neo4j.kernel.internal.Version.getNeo4jVersion());
    }

    /** A row of one column is its value. */
    static List<Object> rows(String text, Map<String, Object> parameters, long milliseconds) {
        try (var transaction = database.beginTx(milliseconds, TimeUnit.MILLISECONDS);
                var result = transaction.execute(text, parameters)) {
            var columns = result.columns();
            var rows = new ArrayList<Object>();
            result.accept(row -> rows.add(
                    columns.size() == 1 ? row.get(columns.get(0)) : columns.stream().map(row::get).toList()));
            return rows;
        }
    }

    static Map<String, Object> run(Map<String, Object> request, DoubleSupplier clock) {
        long deadline = System.currentTimeMillis() + 1000L * (Integer) request.get("limit");
        var answers = new ArrayList<List<Object>>();
        double started = clock.getAsDouble();
        try {
            for (List<?> call : (List<List<?>>) request.get("calls")) {
                long left = Math.max(deadline - System.currentTimeMillis(), 1);
                answers.add(rows((String) call.get(0), (Map<String, Object>) call.get(1), left));
            }
        } catch (RuntimeException error) {
            if (System.currentTimeMillis() < deadline) throw error;
            return Map.of("timed out", true);
        }
        return Map.of("seconds", clock.getAsDouble() - started,
                "answers", (Boolean) request.get("answer") ? answers : List.of());
    }

    public static void main(String[] arguments) throws IOException {
        var json = new ObjectMapper();
        var threads = ManagementFactory.getThreadMXBean();
        var input = new BufferedReader(new InputStreamReader(System.in));
        for (String line; (line = input.readLine()) != null; ) {
            Map<String, Object> request = json.readValue(line, Map.class);
            boolean cpu = (Boolean) request.get("cpu");
            DoubleSupplier clock = () -> (cpu ? threads.getCurrentThreadCpuTime() : System.nanoTime()) / 1e9;
            Map<String, Object> reply;
            try {
                reply = request.containsKey("load")
                        ? load(Path.of(((List<String>) request.get("load")).get(1)), List.of(arguments), clock)
                        : run(request, clock);
            } catch (RuntimeException | OutOfMemoryError error) {
                reply = Map.of("error", error.toString());
            }
            System.out.println(json.writeValueAsString(reply));
        }
        System.exit(0);
    }
}
