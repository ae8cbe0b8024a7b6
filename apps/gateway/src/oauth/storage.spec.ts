import 'reflect-metadata';
import { RateLimit } from '../load/rate-limit';
import { Storage } from './storage';

// Jest cannot load the library, which is an ES module.
jest.mock('oidc-provider', () => ({ errors: {} }));

test("a key's rate limit still ends with the minute after its client has got new tokens", async () => {
  const rateLimit = new RateLimit({ settings: { rateLimit: 1 } } as any);
  const address: any = { findGrant: () => ({ key: { label: 'phone' }, grant: { id: 'grant' } }) };
  const commands: any = { send: async () => ({ status: 'issued' }) };
  const storage = new Storage(address, {} as any, {} as any, commands, rateLimit);
  const token = { jti: 'token', grantId: 'grant', remainingTTL: 3600 };
  const entities = { AccessToken: token, RefreshToken: token };
  const callTool = (inSeconds: number) =>
    rateLimit.count('phone', performance.now() + inSeconds * 1000)?.error.code;

  await storage.commitTokens({ oidc: { entities } } as any);

  expect([callTool(0), callTool(61)]).toEqual(['rateLimited', undefined]);
});
