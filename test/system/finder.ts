import type { Files } from './files';
import { bodyOf, type Lettuce, startLettuce } from './lettuce';

/** One Lettuce for a spec file, and an agent whose key may write. */
export function finder() {
  let key: string;
  const agent = {
    lettuce: undefined as unknown as Lettuce,
    call: async (tool: string, args = {}, token = key) =>
      bodyOf(await agent.lettuce.tool(token, tool, args)),
    errorOf: async (tool: string, args: object, token = key) =>
      (await agent.lettuce.tool(token, tool, args)).body.error,
    /** Leaves only these files in the vault, and waits until the index has them. */
    async vaultIs(files: Files) {
      agent.lettuce.replaceFiles(files);
      await agent.lettuce.indexed(key);
    },
  };

  beforeAll(async () => {
    agent.lettuce = await startLettuce({ env: { TZ: 'Asia/Tokyo' } });
    key = await agent.lettuce.key('finder', 'write');
  });
  afterAll(() => agent.lettuce.stop());
  return agent;
}

export const paths = (rows: { path: string }[] = []) => rows.map((row) => row.path);

export const PNG = Buffer.from('89504e470d0a1a0aff', 'hex');
export const JPEG = Buffer.from('ffd8ffe000', 'hex');
