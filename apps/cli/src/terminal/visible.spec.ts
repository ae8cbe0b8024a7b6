import { visibleJson, visibleLine, visibleText } from './visible';

test('characters that steer a terminal or hide text are spelled out', () => {
  expect(visibleText('\x1b[2J\r\x9b\x7f\u202eevil\u2066\u200b\u{e0041}')).toBe(
    '<U+001B>[2J<U+000D><U+009B><U+007F><U+202E>evil<U+2066><U+200B><U+E0041>',
  );
});

test('prose in any script stays as it is', () => {
  const prose = 'Café\t莴苣\nمی\u200cخواهم 👩\u200d🌾';
  expect(visibleText(prose)).toBe(prose);
});

test('a value cannot start a line of its own', () => {
  expect(visibleLine('a\nAccepted')).toBe('a<U+000A>Accepted');
});

test('JSON is safe to print and still parses to the same value', () => {
  const value = { text: 'a\n\x1b\x9b\u202e\u2028\u{e0041}' };
  expect(visibleJson(value)).toMatch(/^[ -~\n]+$/);
  expect(JSON.parse(visibleJson(value))).toEqual(value);
});
