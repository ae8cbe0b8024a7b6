import type { ProposalDetail } from '#proposals';
import { describeWarnings } from './warnings';

test('lost text is quoted, or else the warning says why it cannot be', () => {
  const items = [
    { path: 'a.md', line: 2, text: 'Kale.\nLeek.' },
    { path: 'b.md', detail: 'is deleted, and its text cannot be shown' },
  ];
  const warnings = [{ kind: 'textLost', text: 'Text is lost', items }];
  const proposal = { warnings, overlaps: [], affectedLinks: [], danglingLinks: [] };
  expect(describeWarnings(proposal as unknown as ProposalDetail).join('\n')).toBe(
    'Text is lost\n  a.md, line 2\n  > Kale.\n  > Leek.\n  b.md: is deleted, and its text cannot be shown',
  );
});
