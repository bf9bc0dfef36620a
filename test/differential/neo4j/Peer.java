// Answers requests, one JSON object a line, from an embedded Neo4j that opens no port.
// {"query": …} runs in a transaction that is rolled back, unless "commit" is true. The queries of
// "then" run after it in the same transaction. Values are given in the typed JSON of cypher_typed.

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.lang.reflect.Array;
import java.nio.charset.StandardCharsets;
import java.util.*;
import java.util.concurrent.TimeUnit;
import org.neo4j.configuration.GraphDatabaseSettings;
import org.neo4j.configuration.connectors.BoltConnector;
import org.neo4j.dbms.api.DatabaseManagementServiceBuilder;
import org.neo4j.graphdb.*;
import org.neo4j.graphdb.spatial.Point;

public class Peer {
    static final int MOST_ROWS = 5000;

    static Map<String, Object> tagged(String type, Object value) {
        Map<String, Object> typed = new HashMap<>();
        typed.put("$type", type);
        typed.put("_value", value);
        return typed;
    }

    static Map<String, Object> typedMap(Map<?, ?> map) {
        Map<String, Object> typed = new LinkedHashMap<>();
        map.forEach((key, value) -> typed.put((String) key, typed(value)));
        return typed;
    }

    static List<Object> typedList(Iterable<?> items) {
        List<Object> typed = new ArrayList<>();
        items.forEach(item -> typed.add(typed(item)));
        return typed;
    }

    static Map<String, Object> typed(Object value) {
        if (value == null) return tagged("Null", null);
        if (value instanceof Boolean) return tagged("Boolean", value);
        if (value instanceof Double || value instanceof Float) return tagged("Float", "" + value);
        if (value instanceof Number) return tagged("Integer", "" + value);
        if (value instanceof Map<?, ?> map) return tagged("Map", typedMap(map));
        if (value instanceof Path path) return tagged("Path", typedList(path));
        if (value instanceof Iterable<?> items) return tagged("List", typedList(items));
        if (value instanceof Node node) {
            List<String> labels = new ArrayList<>();
            node.getLabels().forEach(label -> labels.add(label.name()));
            return tagged("Node", Map.of("_element_id", node.getElementId(), "_labels", labels,
                    "_properties", typedMap(node.getAllProperties())));
        }
        if (value instanceof Relationship edge) {
            return tagged("Relationship", Map.of("_type", edge.getType().name(),
                    "_start_node_element_id", edge.getStartNode().getElementId(),
                    "_properties", typedMap(edge.getAllProperties())));
        }
        if (value.getClass().isArray()) {
            List<Object> items = new ArrayList<>();
            for (int i = 0; i < Array.getLength(value); i++) items.add(Array.get(value, i));
            return typed(items);
        }
        if (value instanceof Point point) {
            List<String> ordinates = new ArrayList<>();
            for (double each : point.getCoordinate().getCoordinate()) ordinates.add("" + each);
            return tagged("Point", "SRID=" + point.getCRS().getCode() + ";POINT"
                    + (ordinates.size() > 2 ? " Z (" : " (") + String.join(" ", ordinates) + ")");
        }
        return tagged("String", value.toString());
    }

    static List<Object> rows(Transaction transaction, String query) {
        List<Object> rows = new ArrayList<>();
        try (Result result = transaction.execute(query)) {
            while (result.hasNext()) {
                Map<String, Object> row = result.next();
                Map<String, Object> ordered = new LinkedHashMap<>();
                result.columns().forEach(name -> ordered.put(name, typed(row.get(name))));
                rows.add(ordered);
                if (rows.size() > MOST_ROWS) throw new IllegalStateException("too much work");
            }
        }
        return rows;
    }

    static Map<String, Object> answer(GraphDatabaseService database, JsonNode request) {
        try (Transaction transaction = database.beginTx(20, TimeUnit.SECONDS)) {
            List<Object> results = new ArrayList<>();
            results.add(rows(transaction, request.get("query").asText()));
            for (JsonNode query : request.path("then")) results.add(rows(transaction, query.asText()));
            if (request.path("commit").asBoolean()) transaction.commit();
            return Map.of("results", results);
        } catch (QueryExecutionException error) {
            return Map.of("error", error.getStatusCode() + ": " + error.getMessage());
        } catch (RuntimeException | AssertionError error) {
            return Map.of("error", error.toString());
        }
    }

    public static void main(String[] arguments) throws Exception {
        var service = new DatabaseManagementServiceBuilder(java.nio.file.Path.of(arguments[0]))
                .setConfig(GraphDatabaseSettings.udc_enabled, false)
                .setConfig(BoltConnector.enabled, false)
                .setConfig(GraphDatabaseSettings.pagecache_memory, 16L << 20)
                .setConfig(GraphDatabaseSettings.query_cache_size, 20)
                .setConfig(GraphDatabaseSettings.preallocate_logical_logs, false)
                .build();
        var database = service.database("neo4j");
        var json = new ObjectMapper();
        var in = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        var out = new PrintStream(System.out, true, StandardCharsets.UTF_8);
        for (String line; (line = in.readLine()) != null; ) {
            out.println(json.writeValueAsString(answer(database, json.readTree(line))));
        }
        service.shutdown();
    }
}
