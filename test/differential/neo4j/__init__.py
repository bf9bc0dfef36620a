"""Random Cypher queries, compared with Neo4j."""
