import fs from 'node:fs';
import path from 'node:path';

const COMMON = `the of and to a in is that for it as with on be by this are or from at not can
  an was you have which but we one all when more if will they has about there so what use also
  time note work into new some than then these how other first like only each after idea between
  project because people make should could through week plan question before example meeting
  change system read write find important different problem next garden book design review`
  .trim()
  .split(/\s+/);
const ONSETS = 'b br c ch cl d dr f fl g gr h j k l m n p pl qu r s sh sp st t th tr v w'.split(
  ' ',
);
const VOWELS = 'a a e e e i i o o u ai ea ou'.split(' ');
const CODAS = ['', '', '', '', 'n', 'r', 's', 't', 'l', 'm', 'nd', 'st'];
const AREAS = ['Projects', 'Areas', 'Reference', 'Journal', 'People', 'Reading', 'Archive'];
const FOREIGN = ['café', 'naïve', 'Zürich', 'señor', '公园散步', '東京の会議', '—', '“so”', 'it’s'];
const VOCABULARY = 50_000;
const HUB = 'Reference/Map of content.md';
const HUB_BACKLINKS = 2200;

/**
 * Writes a vault of about 2.3 KB a note, the same for the same seed. Word frequencies follow
 * Zipf's law. `queries` are words and pairs from frequent to rare, each of which finds a note;
 * `commonWords` are in nearly every note.
 */
export function generateVault(dir, { notes = 6500, seed = 1 } = {}) {
  const random = randomFrom(seed);
  const below = (count) => Math.floor(random() * count);
  const pick = (list) => list[below(list.length)];
  const skewed = (list) => list[Math.floor((list.length + 1) ** random()) - 1];
  const some = (min, max, make) =>
    Array.from({ length: min + below(max - min + 1) }, (_, at) => make(at));

  const syllable = () => pick(ONSETS) + pick(VOWELS) + pick(CODAS);
  const words = distinct(VOCABULARY, () => some(1, 3, syllable).join(''), COMMON);
  const topic = () => words[COMMON.length + below(8000)];
  const tags = distinct(400, () => (random() < 0.3 ? `${pick(COMMON)}/${topic()}` : topic()));
  const folders = distinct(Math.ceil(notes / 40), () =>
    [pick(AREAS), ...some(0, 2, () => capital(topic()))].join('/'),
  );
  const names = distinct(notes - 1, () => capital(some(2, 4, topic).join(' ')));
  const paths = [HUB, ...names.map((name) => `${pick(folders)}/${name}.md`)];

  const link = () => {
    const target = paths[1 + below(notes - 1)] ?? HUB;
    const name = path.posix.basename(target, '.md');
    const forms = [
      `[[${name}|${topic()}]]`,
      `[${name}](${encodeURI(target)})`,
      `[[${name}#Notes]]`,
    ];
    return random() < 0.7 ? `[[${name}]]` : pick(forms);
  };
  const token = () => {
    const roll = random();
    if (roll < 0.012) return link();
    if (roll < 0.014) return `#${skewed(tags)}`;
    if (roll < 0.016) return pick(FOREIGN);
    return roll < 0.022 ? `**${skewed(words)}**` : skewed(words);
  };
  const sentence = () => `${capital(skewed(words))} ${some(5, 16, token).join(' ')}.`;
  const block = () => {
    const roll = random();
    if (roll < 0.7) return some(1, 5, sentence).join(' ');
    if (roll < 0.95) return some(2, 4, () => `- ${sentence()}`).join('\n');
    return `\`\`\`js\nconst ${topic()} = ${topic()}(${below(100)});\n\`\`\``;
  };
  const section = (at) =>
    `## ${at ? capital(some(1, 3, topic).join(' ')) : 'Notes'}\n\n${some(1, 4, block).join('\n\n')}\n`;
  const frontmatter = () =>
    [
      '---',
      `created: ${new Date(Date.UTC(2020, 0, 1 + below(1800))).toISOString().slice(0, 10)}`,
      'tags:',
      ...distinct(1 + below(3), () => `  - ${skewed(tags)}`),
      ...(random() < 0.2 ? [`aliases: [${topic()} ${topic()}]`] : []),
      '---\n',
    ].join('\n');

  const hubBacklinks = Math.min(HUB_BACKLINKS, Math.floor(notes / 2));
  const used = new Set();
  let bytes = 0;
  paths.forEach((file, at) => {
    // Mostly short notes, and a few long ones.
    const sections = random() < 0.04 ? some(8, 24, section) : some(1, 5, section);
    const text =
      (random() < 0.85 ? frontmatter() : '') +
      `# ${path.posix.basename(file, '.md')}\n\n` +
      (at > 0 && at <= hubBacklinks ? 'Up: [[Map of content]]\n\n' : '') +
      sections.join('\n');
    if (at < 2000) for (const word of text.split(' ')) used.add(word);
    fs.mkdirSync(path.join(dir, path.dirname(file)), { recursive: true });
    fs.writeFileSync(path.join(dir, file), text);
    bytes += Buffer.byteLength(text);
  });

  const ranks = [100, 150, 200, 300, 500, 700, 1000, 1500, 2000, 3000, 5000, 10_000];
  const singles = ranks.flatMap((rank) => words.slice(rank).find((word) => used.has(word)) ?? []);
  const pairs = names.slice(0, 8).map((name) => name.toLowerCase().split(' ', 2).join(' '));
  const queries = [...singles, ...pairs];
  return { paths, bytes, hub: HUB, hubBacklinks, tags, queries, commonWords: COMMON.slice(0, 5) };
}

function distinct(count, make, first = []) {
  const made = new Set(first);
  while (made.size < count) made.add(make());
  return [...made];
}

function capital(text) {
  return text[0].toUpperCase() + text.slice(1);
}

/** A 32-bit counter through MurmurHash3's finaliser. */
function randomFrom(seed) {
  let counter = seed;
  return () => {
    let bits = (counter = (counter + 0x9e3779b9) | 0);
    bits = Math.imul(bits ^ (bits >>> 16), 0x85ebca6b);
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
    return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
  };
}
