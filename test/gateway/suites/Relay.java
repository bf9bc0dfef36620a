// Sends each query of its input to the gateway as bytecode, through TinkerPop's Java driver.
// A request is a line of JSON with "graph", "query" and "parameters". The reply has "results" in
// GraphSON 3, or "sqlstate" and "message". The arguments are the port, the user and the password.

import java.io.*;
import java.nio.charset.StandardCharsets;
import java.util.*;
import javax.script.SimpleBindings;
import org.apache.tinkerpop.gremlin.driver.*;
import org.apache.tinkerpop.gremlin.driver.exception.ResponseException;
import org.apache.tinkerpop.gremlin.driver.remote.DriverRemoteConnection;
import org.apache.tinkerpop.gremlin.jsr223.GremlinLangScriptEngine;
import org.apache.tinkerpop.gremlin.process.traversal.*;
import org.apache.tinkerpop.gremlin.structure.io.graphson.*;
import org.apache.tinkerpop.gremlin.tinkergraph.structure.TinkerIoRegistryV3;
import org.apache.tinkerpop.shaded.jackson.databind.*;

public class Relay {
    static final ObjectMapper PLAIN = new ObjectMapper();
    static final ObjectMapper TYPED = GraphSONMapper.build().version(GraphSONVersion.V3_0)
            .addRegistry(TinkerIoRegistryV3.instance()).addCustomModule(GraphSONXModuleV3.build()).create().createMapper();
    static final Map<String, Object> sources = new HashMap<>();

    static Map<String, Object> run(Cluster cluster, JsonNode request) throws Exception {
        SimpleBindings bindings = new SimpleBindings();
        for (var each = request.get("parameters").fields(); each.hasNext(); ) {
            var parameter = each.next();
            bindings.put(parameter.getKey(), TYPED.readValue(parameter.getValue().asText(), Object.class));
        }
        bindings.put("g", sources.computeIfAbsent(request.get("graph").asText(),
                graph -> AnonymousTraversalSource.traversal().with(DriverRemoteConnection.using(cluster, graph))));
        Object outcome = new GremlinLangScriptEngine().eval(request.get("query").asText(), bindings);
        List<String> results = new ArrayList<>();
        for (Object result : outcome instanceof Traversal<?, ?> traversal ? traversal.toList() : List.of(outcome))
            results.add(TYPED.writeValueAsString(result));
        return Map.of("results", results);
    }

    // The driver refuses some traversals by itself, as it builds them.
    static Map<String, Object> describe(Throwable error) {
        while (!(error instanceof ResponseException) && error.getCause() != null) error = error.getCause();
        Object sqlstate = error instanceof ResponseException response
                ? response.getStatusAttributes().map(attributes -> attributes.get("sqlstate")).orElse("XX000") : "22000";
        return Map.of("sqlstate", sqlstate, "message", "" + error.getMessage());
    }

    public static void main(String[] arguments) throws Exception {
        Cluster cluster = Cluster.build("127.0.0.1").port(Integer.parseInt(arguments[0]))
                .credentials(arguments[1], arguments[2]).minConnectionPoolSize(1).create();
        var input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        var output = new PrintStream(System.out, true, StandardCharsets.UTF_8);
        for (String line; (line = input.readLine()) != null; ) {
            Map<String, Object> reply;
            try {
                reply = run(cluster, PLAIN.readTree(line));
            } catch (Exception error) {
                reply = describe(error);
            }
            output.println(PLAIN.writeValueAsString(reply));
        }
        System.exit(0);
    }
}
