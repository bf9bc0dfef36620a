import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.commons.configuration2.BaseConfiguration;
import org.apache.tinkerpop.gremlin.language.grammar.GremlinAntlrToJava;
import org.apache.tinkerpop.gremlin.language.grammar.GremlinQueryParser;
import org.apache.tinkerpop.gremlin.process.traversal.Traversal;
import org.apache.tinkerpop.gremlin.structure.io.graphson.GraphSONMapper;
import org.apache.tinkerpop.gremlin.structure.io.graphson.GraphSONReader;
import org.apache.tinkerpop.gremlin.structure.io.graphson.GraphSONVersion;
import org.apache.tinkerpop.gremlin.structure.io.graphson.GraphSONXModuleV3;
import org.apache.tinkerpop.gremlin.tinkergraph.structure.TinkerGraph;
import org.apache.tinkerpop.gremlin.tinkergraph.structure.TinkerIoRegistryV3;
import org.apache.tinkerpop.shaded.jackson.databind.JsonNode;
import org.apache.tinkerpop.shaded.jackson.databind.ObjectMapper;

/** TinkerGraph behind a pipe: a line of JSON in, a line of JSON out. peer.py is the other end. */
public class Peer {
    private static final ObjectMapper PLAIN = new ObjectMapper();
    private static final GraphSONMapper GRAPHSON = GraphSONMapper.build()
            .version(GraphSONVersion.V3_0)
            .addCustomModule(GraphSONXModuleV3.build())
            .addRegistry(TinkerIoRegistryV3.instance())
            .create();
    private static final ObjectMapper TYPED = GRAPHSON.createMapper();

    private static TinkerGraph graph = TinkerGraph.open();

    private static List<String> load(String graphson) throws Exception {
        BaseConfiguration configuration = new BaseConfiguration();
        configuration.setProperty(TinkerGraph.GREMLIN_TINKERGRAPH_VERTEX_ID_MANAGER, "INTEGER");
        configuration.setProperty(TinkerGraph.GREMLIN_TINKERGRAPH_EDGE_ID_MANAGER, "INTEGER");
        graph = TinkerGraph.open(configuration);
        GraphSONReader.build().mapper(GRAPHSON).create()
                .readGraph(new ByteArrayInputStream(graphson.getBytes(StandardCharsets.UTF_8)), graph);
        return List.of();
    }

    private static List<String> run(String query) throws Exception {
        var builder = new GremlinAntlrToJava(graph.traversal());
        List<String> results = new ArrayList<>();
        for (Object result : ((Traversal<?, ?>) GremlinQueryParser.parse(query, builder)).toList()) {
            results.add(TYPED.writeValueAsString(result));
        }
        return results;
    }

    public static void main(String[] arguments) throws Exception {
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        PrintStream out = new PrintStream(System.out, true, StandardCharsets.UTF_8);
        for (String line; (line = in.readLine()) != null; ) {
            JsonNode request = PLAIN.readTree(line);
            Map<String, Object> reply;
            try {
                reply = Map.of("results", request.has("query")
                        ? run(request.get("query").asText())
                        : load(request.get("graphson").asText()));
            } catch (Exception | StackOverflowError | OutOfMemoryError error) {
                reply = Map.of("error", error.toString());
            }
            out.println(PLAIN.writeValueAsString(reply));
        }
    }
}
