// Asks the air routes from Node.js. Run load.sql first; PGHOST and its kin name the server.
const { Client } = require("pg");

// Values travel as parameters, so they are never read as Gremlin, SPARQL or SQL.
const FARTHEST = `g.V().has('airport', 'code', origin).outE('route').order().by('dist', desc).limit(3)
                   .project('code', 'miles').by(inV().values('code')).by('dist')`;
const CITY = "SELECT ?city { ?airport :code ?code; :city ?city }";
const COUNTRY = "SELECT name FROM countries WHERE ST_Covers(geom, ST_Point($1, $2, 4326))";

async function main() {
  const client = new Client({ options: "-c search_path=public,graticule" });
  await client.connect();
  try {
    const routes = await client.query("SELECT gremlin('air', $1, $2)", [FARTHEST, { origin: "AUS" }]);
    for (const { gremlin } of routes.rows) console.log(`${gremlin.code} ${gremlin.miles}`);
    const cities = await client.query("SELECT sparql('air', $1, $2)", [CITY, { code: "AUS" }]);
    for (const { sparql } of cities.rows) console.log(sparql.city);
    const countries = await client.query(COUNTRY, [-97.67, 30.19]);
    for (const { name } of countries.rows) console.log(name);
  } finally {
    await client.end();
  }
}

main();
