import type { ListedProposal } from '#proposals';

/** An empty string filters nothing out. */
export interface Filters {
  agent: string;
  folder: string;
  staleness: '' | 'fresh' | 'stale';
}

export const NO_FILTERS: Filters = { agent: '', folder: '', staleness: '' };

export function matching(proposals: ListedProposal[], filters: Filters): ListedProposal[] {
  const { agent, folder, staleness } = filters;
  const inFolder = (path?: string): boolean => path?.startsWith(`${folder}/`) ?? false;
  return proposals.filter(
    (proposal) =>
      (!agent || proposal.agentLabel === agent) &&
      (!folder || inFolder(proposal.path) || inFolder(proposal.newPath)) &&
      (!staleness || (staleness === 'stale') === (proposal.staleReason !== null)),
  );
}

export function countAgents(proposals: ListedProposal[]): Map<string, number> {
  return tally(proposals.map(({ agentLabel }) => agentLabel));
}

/** Every folder that a proposal is in or under, or moves a note into. */
export function countFolders(proposals: ListedProposal[]): Map<string, number> {
  return tally(
    proposals.flatMap(({ path, newPath }) =>
      newPath ? [...new Set([...foldersOf(path), ...foldersOf(newPath)])] : foldersOf(path),
    ),
  );
}

function foldersOf(path: string): string[] {
  const folders = [];
  for (let end = path.indexOf('/', 1); end > 0; end = path.indexOf('/', end + 1)) {
    folders.push(path.slice(0, end));
  }
  return folders;
}

function tally(names: string[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const name of names) counts.set(name, (counts.get(name) ?? 0) + 1);
  return counts;
}
