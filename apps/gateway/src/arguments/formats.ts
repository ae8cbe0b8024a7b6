import { LABEL, PROPOSAL_ID } from '#proposals';

export const ID_FORMAT = {
  pattern: PROPOSAL_ID,
  expected: 'a whole proposal id, a lowercase UUID',
};

export const LABEL_FORMAT = {
  pattern: LABEL,
  expected: '1 to 64 letters, digits, spaces, ".", "_" or "-", starting with a letter or digit',
};

export const ON_CONFLICT = ['keep', 'withdraw'] as const;
