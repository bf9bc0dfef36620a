import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.DoubleSupplier;
import org.apache.tinkerpop.gremlin.language.grammar.GremlinAntlrToJava;
import org.apache.tinkerpop.gremlin.language.grammar.GremlinQueryParser;
import org.apache.tinkerpop.gremlin.language.grammar.VariableResolver;
import org.apache.tinkerpop.gremlin.process.traversal.Traversal;
import org.apache.tinkerpop.gremlin.structure.T;
import org.apache.tinkerpop.gremlin.structure.Vertex;
import org.apache.tinkerpop.gremlin.tinkergraph.structure.TinkerGraph;
import org.apache.tinkerpop.gremlin.util.Gremlin;
import org.apache.tinkerpop.shaded.jackson.databind.ObjectMapper;

/** TinkerGraph, embedded and indexed. Parsing is not timed, since Java users write no text. */
@SuppressWarnings("unchecked")
public class TinkerGraphPeer {
    static final TinkerGraph graph = TinkerGraph.open();

    static void eachRow(Path file, Consumer<String[]> action) throws IOException {
        try (var lines = Files.lines(file)) {
            lines.skip(1).forEach(line -> action.accept(line.split(",")));
        }
    }

    static Vertex vertex(String id) {
        return graph.vertex(Integer.valueOf(id));
    }

    static Map<String, Object> load(String folder, DoubleSupplier clock) throws IOException {
        double started = clock.getAsDouble();
        for (String key : List.of("name", "age", "score")) graph.createIndex(key, Vertex.class);
        eachRow(Path.of(folder, "vertices.csv"), row -> graph.addVertex(
                T.id, Integer.valueOf(row[0]), T.label, row[1].intern(), "name", row[2],
                "age", Integer.valueOf(row[3]), "city", row[4], "score", Integer.valueOf(row[5])));
        eachRow(Path.of(folder, "edges.csv"), row -> vertex(row[1]).addEdge(
                row[3].intern(), vertex(row[2]),
                T.id, Integer.valueOf(row[0]), "weight", Integer.valueOf(row[4])));
        return Map.of("seconds", clock.getAsDouble() - started, "version", Gremlin.version());
    }

    static Map<String, Object> run(List<List<?>> calls, boolean answer, DoubleSupplier clock) {
        var traversals = new ArrayList<Traversal<?, ?>>();
        for (List<?> call : calls) {
            var variables = new VariableResolver.DirectVariableResolver((Map<String, Object>) call.get(1));
            var builder = new GremlinAntlrToJava(graph.traversal(), variables);
            traversals.add((Traversal<?, ?>) GremlinQueryParser.parse((String) call.get(0), builder));
        }
        var answers = new ArrayList<List<?>>();
        double started = clock.getAsDouble();
        for (var traversal : traversals) answers.add(traversal.toList());
        return Map.of("seconds", clock.getAsDouble() - started, "answers", answer ? answers : List.of());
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
                        ? load(((List<String>) request.get("load")).get(0), clock)
                        : run((List<List<?>>) request.get("calls"), (Boolean) request.get("answer"), clock);
            } catch (RuntimeException | OutOfMemoryError error) {
                reply = Map.of("error", error.toString());
            }
            System.out.println(json.writeValueAsString(reply));
        }
    }
}
