// Neo4j with an indexed graph of people, and Bolt on the loopback address. The arguments are the port,
// the number of people and a folder. It prints a line once it is ready, and ends with its input.

import java.nio.file.Path;
import java.util.Map;
import org.neo4j.configuration.GraphDatabaseSettings;
import org.neo4j.configuration.connectors.BoltConnector;
import org.neo4j.configuration.helpers.SocketAddress;
import org.neo4j.dbms.api.DatabaseManagementServiceBuilder;

public class Neo4jPeer {
    public static void main(String[] arguments) throws Exception {
        var service = new DatabaseManagementServiceBuilder(Path.of(arguments[2]))
                .setConfig(GraphDatabaseSettings.udc_enabled, false)
                .setConfig(GraphDatabaseSettings.initial_default_database, "people")
                .setConfig(GraphDatabaseSettings.pagecache_memory, 512L << 20)
                .setConfig(BoltConnector.enabled, true)
                .setConfig(BoltConnector.listen_address, new SocketAddress("127.0.0.1", Integer.parseInt(arguments[0])))
                .build();
        var database = service.database("people");
        database.executeTransactionally("UNWIND range(1, $count) AS i CREATE (:person {name: 'p' + i, age: i % 90})",
                Map.of("count", Integer.parseInt(arguments[1])));
        database.executeTransactionally("CREATE INDEX FOR (p:person) ON (p.name)");
        database.executeTransactionally("CALL db.awaitIndexes()");
        System.out.println(org.neo4j.kernel.internal.Version.getNeo4jVersion());
        System.in.read();
        System.exit(0);
    }
}
