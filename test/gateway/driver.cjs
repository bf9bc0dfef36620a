// Uses npm's gremlin as an application would, with each serializer. Arguments: URL, user, password.
const assert = require('node:assert/strict');
const { driver, process: steps } = require('gremlin');
const { ReadOnlyStrategy } = require('gremlin/lib/process/traversal-strategy');

const { P, TextP, order, statics: __, t } = steps;
const [url, user, password] = process.argv.slice(2);

async function check(mimeType) {
  const authenticator = new driver.auth.PlainTextSaslAuthenticator(user, password);
  const options = { traversalSource: 'people', mimeType, authenticator };
  const connection = new driver.DriverRemoteConnection(url, options);
  const g = steps.AnonymousTraversalSource.traversal().with_(connection);

  // These all go out before the password has been asked for.
  const counts = await Promise.all([1, 2, 3].map((n) => g.V().limit(n).count().next()));
  assert.deepEqual(counts.map((each) => each.value), [1, 2, 2]);

  assert.deepEqual(await g.V().order().by('age', order.asc).values('name').toList(), ['bob', 'ann']);
  assert.deepEqual(await g.V().has('age', P.within(27, 28)).has('name', TextP.containing('o')).values('age').toList(), [27]);
  assert.deepEqual(await g.V().has('age', P.between(30, 40).or(P.lt(0))).where(__.out()).values('age').toList(), [31]);
  const [path] = await g.V().outE().inV().path().toList();
  assert.deepEqual(path.objects.map((each) => each.label), ['person', 'knows', 'person']);
  assert.equal((await g.V(path.objects[2]).elementMap().next()).value.get(t.id), path.objects[2].id);
  const when = new Date('2024-02-29T12:00:00.123Z');
  assert.deepEqual(await g.inject(when, 1.5, 'é', [1, 2]).toList(), [when, 1.5, 'é', [1, 2]]);
  await assert.rejects(g.V().fail('on purpose').toList(), /on purpose/);
  await assert.rejects(g.withStrategies(new ReadOnlyStrategy()).addV().iterate(), /read/i);

  for (const [ending, expected] of [['rollback', 0], ['commit', 1]]) {
    const transaction = g.tx();
    await transaction.begin().addV(mimeType).iterate();
    await transaction[ending]();
    assert.equal((await g.V().hasLabel(mimeType).count().next()).value, expected);
  }
  await g.V().hasLabel(mimeType).drop().iterate();
  await connection.close();

  const client = new driver.Client(url, options);
  assert.deepEqual((await client.submit('g.V().has("name", who).values("age")', { who: 'ann' })).toArray(), [31]);
  assert.equal((await client.submit('g.inject(1..200).unfold()')).length, 200);
  await client.close();
}

check('application/vnd.graphbinary-v1.0')
  .then(() => check('application/vnd.gremlin-v3.0+json'))
  .catch((error) => {
    console.error(error);
    process.exit(1);
  });
