import type { ListedProposal, Operation } from '#proposals';
import { fold } from '../text/wording';

/** An empty string filters nothing out. */
export interface Filters {
  agent: string;
  folder: string;
  operation: '' | Operation;
  search: string;
  staleness: '' | 'fresh' | 'stale';
}

export const NO_FILTERS: Filters = {
  agent: '',
  folder: '',
  operation: '',
  search: '',
  staleness: '',
};

export function matching(proposals: ListedProposal[], filters: Filters): ListedProposal[] {
  const { agent, folder, operation, search, staleness } = filters;
  const words = fold(search).split(/\s+/).filter(Boolean);
  return proposals.filter(
    (proposal) =>
      (!agent || proposal.agentLabel === agent) &&
      (!folder || placesOf(proposal).some((place) => place.startsWith(`${folder}/`))) &&
      (!operation || operationsOf(proposal).includes(operation)) &&
      (!staleness || (staleness === 'stale') === (proposal.staleReason !== null)) &&
      (words.length === 0 || hasWords(proposal, words)),
  );
}

export function countOperations(proposals: ListedProposal[]): Map<string, number> {
  return tally(proposals.flatMap(operationsOf));
}

export function countAgents(proposals: ListedProposal[]): Map<string, number> {
  return tally(proposals.map(({ agentLabel }) => agentLabel));
}

/** Every folder that a proposal is in or under, or moves a note into. */
export function countFolders(proposals: ListedProposal[]): Map<string, number> {
  return tally(proposals.flatMap((one) => [...new Set(placesOf(one).flatMap(foldersOf))]));
}

/** A proposal's paths, and the folders of a changeset's other files, each ending in a slash. */
function placesOf({ path, newPath = path, inFolders = [] }: ListedProposal): string[] {
  return [path, newPath, ...inFolders.map((folder) => `${folder}/`)];
}

/** Whoever looks for deletes must also find the changesets that hold one. */
function operationsOf({ operation, deletes }: ListedProposal): Operation[] {
  return deletes ? [operation, 'delete'] : [operation];
}

function hasWords(proposal: ListedProposal, words: string[]): boolean {
  const { summary, reason, agentLabel } = proposal;
  const text = fold([summary, reason, agentLabel, ...placesOf(proposal)].join('\n'));
  return words.every((word) => text.includes(word));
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
