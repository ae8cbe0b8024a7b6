import { addressOf, RedisLink } from '#queue';
import { startRedisProcess } from '../system/redis';

test('an error on a duplicated connection that nobody listens to any more prints nothing', async () => {
  const redis = await startRedisProcess();
  const link = new RedisLink(addressOf(redis.url), 'vault');
  const printed = jest.spyOn(console, 'error').mockImplementation(() => {});

  await link.run(async (session) => {
    const duplicate = (await session.connect()).duplicate();
    await duplicate.connect();
    duplicate.stream.destroy(new Error('The connection was reset.'));
    await new Promise((resolve) => duplicate.once('end', resolve));
    link.close();
  });
  await redis.stop();

  expect(printed.mock.calls).toEqual([]);
});

test('the URL of a socket can name a Redis user', async () => {
  const redis = await startRedisProcess([
    '--user',
    'lettuce',
    'on',
    '>secret',
    '~*',
    '&*',
    '+@all',
  ]);
  const link = new RedisLink(addressOf(`${redis.url}?username=lettuce&password=secret`), 'vault');
  let user;
  await link.run(async (session) => {
    user = await (await session.connect()).acl('WHOAMI');
    link.close();
  });
  await redis.stop();

  expect(user).toBe('lettuce');
});
