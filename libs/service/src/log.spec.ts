import { logFault } from './log';

const ID = '19fff932-ae70-4710-ab81-86c02d00680f';
let lines: any[];

beforeEach(() => {
  lines = [];
  jest.useFakeTimers();
  jest
    .spyOn(process.stderr, 'write')
    .mockImplementation((line) => !!lines.push(JSON.parse(`${line}`)));
});
afterEach(() => jest.restoreAllMocks());

test('a fault is logged with its causes, but without an id or its other fields', () => {
  const cause = Object.assign(new Error(`ENOSPC, open '${ID}.json'`), { syscall: 'open' });
  logFault('Filing failed', Object.assign(new Error('No room', { cause }), { args: ['a text'] }));

  expect(lines).toEqual([
    {
      level: 'error',
      time: expect.any(String),
      msg: 'Filing failed',
      cause: "No room: ENOSPC, open '<id>.json'",
    },
  ]);
});

test('a fault that repeats is logged once, and then once a minute with a count', () => {
  for (let times = 0; times < 5; times++) logFault('Syncing failed', new Error('EIO'));
  expect(lines).toHaveLength(1);
  jest.advanceTimersByTime(180_000);
  logFault('Syncing failed', new Error('EIO'));

  expect(lines.map(({ repeats }) => repeats)).toEqual([undefined, 4, undefined]);
});
