import { fileURLToPath } from 'node:url';
import { openMemory } from './memory.mjs';
import { curate } from './pass.mjs';
import { connect } from './vault.mjs';

const { LETTUCE_URL = 'http://127.0.0.1:4747', LETTUCE_KEY } = process.env;
const [memoryFile = fileURLToPath(new URL('memory.json', import.meta.url))] = process.argv.slice(2);

if (!LETTUCE_KEY) {
  console.error('Set LETTUCE_KEY to a key made with: lettuce keys create "Tag curator"');
  process.exit(2);
}

const print = (line) => console.log(line.replace(/\p{Cc}/gu, '?'));

try {
  const memory = openMemory(memoryFile);
  const vault = await connect(LETTUCE_URL, LETTUCE_KEY).catch((cause) => {
    throw new Error(`Cannot connect to ${LETTUCE_URL}: ${cause.message}`, { cause });
  });
  for await (const line of curate(vault, memory)) print(line);
  await vault.close();
} catch (error) {
  console.error(error.message);
  process.exit(1);
}
