<!-- Neo4j, embedded, for the differential test of Cypher. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>graticule</groupId>
  <artifactId>neo4j-peer</artifactId>
  <version>0</version>
  <packaging>pom</packaging>
  <dependencies>
    <dependency>
      <groupId>org.neo4j.test</groupId>
      <artifactId>neo4j-harness</artifactId>
      <version>5.26.0</version>
    </dependency>
  </dependencies>
</project>
