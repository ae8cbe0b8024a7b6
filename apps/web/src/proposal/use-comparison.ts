import { useMemo } from 'react';
import type { Change } from '#proposals';
import { compare, type Comparison } from '../diff/compare';

export function useComparison({ before, after }: Change): Comparison {
  return useMemo(() => compare(before ?? '', after ?? ''), [before, after]);
}
