// Uses TinkerPop's Java driver as an application would, with each serializer. Run it with -ea.
// The argument is the port. The user and the password are the two lines of its input.

import java.math.*;
import java.nio.charset.StandardCharsets;
import java.time.*;
import java.util.*;
import java.util.stream.IntStream;
import org.apache.tinkerpop.gremlin.driver.*;
import org.apache.tinkerpop.gremlin.driver.remote.DriverRemoteConnection;
import org.apache.tinkerpop.gremlin.process.traversal.*;
import org.apache.tinkerpop.gremlin.process.traversal.dsl.graph.*;
import org.apache.tinkerpop.gremlin.structure.*;
import org.apache.tinkerpop.gremlin.structure.io.graphson.*;
import org.apache.tinkerpop.gremlin.tinkergraph.structure.TinkerIoRegistryV3;
import org.apache.tinkerpop.gremlin.util.MessageSerializer;
import org.apache.tinkerpop.gremlin.util.ser.*;

public class Driver {
    static final List<Object> VALUES = List.of(
            (byte) -1, (short) 2, 3, 4L, 0.1f, -0.0, new BigInteger("-340282366920938463463374607431768211456"),
            new BigDecimal("-1.50"), UUID.randomUUID(), "é", Set.of(1), Map.of(T.id, List.of(2L)),
            OffsetDateTime.parse("-0044-03-15T12:00:00.000000001+01:00"), LocalDate.of(2024, 2, 29),
            LocalTime.NOON, LocalDateTime.MAX.withYear(2000), OffsetTime.parse("01:02:03-03:30"),
            Duration.ofMillis(-1500), Period.of(1, 2, 3));

    static void check(Cluster cluster) throws Exception {
        Client client = cluster.connect().alias("people");

        // These all go out before the password has been asked for.
        var answers = IntStream.range(0, 20).mapToObj(n -> client.submitAsync("g.inject(n)", Map.of("n", n))).toList();
        for (int n = 0; n < answers.size(); n++) assert answers.get(n).get().one().getInt() == n;

        GraphTraversalSource g = AnonymousTraversalSource.traversal().with(DriverRemoteConnection.using(cluster, "people"));
        for (Object value : VALUES) {
            Object returned = g.inject(0).constant(value).next();
            assert value.equals(returned) : value + " became " + returned;
        }
        Vertex ann = g.V().has("age", P.gt(30).and(P.not(P.eq(40)))).next();
        assert ann.value("name").equals("ann");
        assert g.V(ann).outE().next().value("since").equals(2020);
        assert g.V(ann).out().tree().by("name").next().getLeafObjects().equals(List.of("bob"));
        assert ((Graph) g.E().subgraph("s").cap("s").next()).traversal().V().out().values("name").next().equals("bob");
        assert g.V().out().profile().next().getMetrics(0).getCount("elementCount") > 0;

        for (boolean commits : new boolean[] {false, true}) {
            Transaction transaction = g.tx();
            GraphTraversalSource inside = transaction.begin();
            inside.addV("new").iterate();
            if (commits) transaction.commit();
            else transaction.rollback();
            assert g.V().hasLabel("new").hasNext() == commits;
        }
        g.V().hasLabel("new").drop().iterate();
    }

    public static void main(String[] arguments) throws Exception {
        String[] login = new String(System.in.readAllBytes(), StandardCharsets.UTF_8).split("\n");
        var graphson = GraphSONMapper.build().addRegistry(TinkerIoRegistryV3.instance()).addCustomModule(GraphSONXModuleV3.build());
        for (MessageSerializer<?> serializer : List.of(new GraphBinaryMessageSerializerV1(), new GraphSONMessageSerializerV3(graphson))) {
            Cluster cluster = Cluster.build("127.0.0.1").port(Integer.parseInt(arguments[0]))
                    .credentials(login[0], login[1]).serializer(serializer).create();
            try {
                check(cluster);
            } catch (Throwable error) {
                error.printStackTrace();
                System.exit(1);
            }
        }
        System.exit(0);
    }
}
