// Gremlin Server over a TinkerGraph of people, on the loopback address. The arguments are the port
// and the number of people. It prints a line once it is ready, and ends with its input.

import java.util.HashMap;
import org.apache.tinkerpop.gremlin.server.*;
import org.apache.tinkerpop.gremlin.structure.*;
import org.apache.tinkerpop.gremlin.tinkergraph.structure.TinkerGraph;
import org.apache.tinkerpop.gremlin.util.ser.GraphBinaryMessageSerializerV1;

public class GremlinServerPeer {
    public static void main(String[] arguments) throws Exception {
        TinkerGraph graph = TinkerGraph.open();
        graph.createIndex("name", Vertex.class);
        for (int i = 1; i <= Integer.parseInt(arguments[1]); i++)
            graph.addVertex(T.label, "person", "name", "p" + i, "age", i % 90);

        Settings settings = new Settings();
        settings.host = "127.0.0.1";
        settings.port = Integer.parseInt(arguments[0]);
        settings.scriptEngines = new HashMap<>();
        var serializer = new Settings.SerializerSettings();
        serializer.className = GraphBinaryMessageSerializerV1.class.getName();
        settings.serializers = java.util.List.of(serializer);
        GremlinServer server = new GremlinServer(settings);
        server.getServerGremlinExecutor().getGraphManager().putTraversalSource("people", graph.traversal());
        server.start().join();
        System.out.println(org.apache.tinkerpop.gremlin.util.Gremlin.version());
        System.in.read();
        System.exit(0);
    }
}
