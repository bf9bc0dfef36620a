"""Random SPARQL queries and updates, answered by us, by Oxigraph and by Comunica."""
