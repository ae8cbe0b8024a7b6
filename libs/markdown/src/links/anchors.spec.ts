import { anchorsOf } from './anchors';

const NOTE =
  '---\n# Yaml\n---\n# Top\n## Old: bark\ntext ^b-1\n\n### Moss\n## Cafe\u0301 C#\n## Moss\n## See [it](a.md) _now_\n```\n# Code ^code\n```\na^no\n\n^last';

describe.each([NOTE, `\ufeff${NOTE.replaceAll('\n', '\r\n')}`])(
  'a note, clean or as Windows saves it (%#)',
  (text) => {
    const has = anchorsOf(text);

    it.each([
      'top',
      'Old bark',
      'old-bark',
      'Top#Moss',
      'Top#Old bark#Moss',
      'Café C#',
      'café-c',
      'moss-1',
      'see-it-now',
      '^B-1',
      '^last',
    ])('has %j', (fragment) => expect(has(fragment)).toBe(true));

    it.each(['Old', 'Moss#Top', 'Café C#Moss', 'moss-2', 'Yaml', 'Code', '^code', '^no', '^Top'])(
      'lacks %j',
      (fragment) => expect(has(fragment)).toBe(false),
    );
  },
);
