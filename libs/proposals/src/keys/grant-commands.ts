import type { CommandOf, Decider } from '../commands';
import { type Key, liveGrantsOf } from './key';
import type { OAuthGrant } from './grant';
import { labelOf } from './principal';
import { isRefused, type Refused, refuse } from '../refusal';
import type { Facts } from '../facts';
import { keyAnswer, keyNotFound, newKey } from './key-commands';

/** How many answers to one repeated refresh stay good. Past that, the oldest is dropped. */
const MAX_ANSWERS = 100;

/** Lets a client act as a new or an existing key, in place of its earlier grant on that key. */
export const addGrant: Decider<'addGrant'> = ({ label, create, client, grant }, facts) => {
  const existing = facts.vault.key(label);
  if (existing?.grants?.some(({ id }) => id === grant.id)) {
    return { events: [], answer: keyAnswer(existing) };
  }
  if (existing && create) {
    const hint = 'Choose another label, or let the client act as that key.';
    return refuse('labelTaken', `There is already a key labelled ${existing.label}.`, hint);
  }
  const found = create ? newKey({ label, ...create }, facts) : (existing ?? keyNotFound(label));
  if (isRefused(found)) return found;
  const others = liveGrantsOf(found, facts.now).filter(({ clientId }) => clientId !== client.id);
  const added = { ...grant, grantedAt: new Date(facts.now).toISOString(), accessTokens: [] };
  const key = withGrants(found, [...others, added]);
  return {
    events: [
      { type: 'clientApproved', client },
      { type: create ? 'keyCreated' : 'grantAdded', key },
    ],
    answer: keyAnswer(key),
  };
};

/**
 * Spends a grant's code or refresh token. A client may repeat its last refresh, since an answer can
 * get lost. Any other spent token has two holders, and either may be the thief, so the grant ends.
 */
export const issueTokens: Decider<'issueTokens'> = (command, facts) => {
  const found = grantOf(command, facts);
  if (isRefused(found)) return found;
  const { key, grant, others } = found;
  const spent = command.spentRefreshTokenHash;
  const { refreshTokenHash, siblingRefreshTokenHashes = [] } = grant;
  const unused = refreshTokenHash ? [...siblingRefreshTokenHashes, refreshTokenHash] : [];
  const isFirstUse = spent === undefined ? unused.length === 0 : unused.includes(spent);
  const isRepeat = spent !== undefined && spent === grant.previousRefreshTokenHash;
  if (!isFirstUse && !isRepeat) {
    return {
      events: [{ type: 'grantRevoked', key: withGrants(key, others) }],
      answer: { status: 'replayed' },
    };
  }
  // The access tokens of the refresh before this one stay, for the calls that are under way.
  const accessTokens = grant.accessTokens.slice(isRepeat ? -2 * MAX_ANSWERS : -unused.length);
  const renewed = {
    ...grant,
    expiresAt: command.refreshToken.expiresAt,
    refreshTokenHash: command.refreshToken.hash,
    previousRefreshTokenHash: spent,
    siblingRefreshTokenHashes: isRepeat ? unused.slice(1 - MAX_ANSWERS) : undefined,
    accessTokens: [...accessTokens, command.accessToken],
  };
  return {
    events: [{ type: 'tokensIssued', key: withGrants(key, [...others, renewed]) }],
    answer: { status: 'issued' },
  };
};

export const revokeGrant: Decider<'revokeGrant'> = (command, facts) => {
  const found = grantOf(command, facts);
  if (isRefused(found)) return found;
  return {
    events: [{ type: 'grantRevoked', key: withGrants(found.key, found.others) }],
    answer: { status: 'revoked' },
  };
};

/** The grant under which the command was sent, with its key and that key's other grants. */
function grantOf(
  { principal }: CommandOf<'issueTokens' | 'revokeGrant'>,
  { vault, now }: Facts,
): { key: Key; grant: OAuthGrant; others: OAuthGrant[] } | Refused {
  const key = vault.key(labelOf(principal));
  const grants = key ? liveGrantsOf(key, now) : [];
  const grant = grants.find(({ id }) => principal.kind === 'key' && id === principal.grantId);
  if (!key || !grant) return refuse('unauthorized', 'The grant has ended.');
  return { key, grant, others: grants.filter((other) => other !== grant) };
}

function withGrants(key: Key, grants: OAuthGrant[]): Key {
  const oldestFirst = grants.toSorted((a, b) => a.grantedAt.localeCompare(b.grantedAt));
  return { ...key, grants: grants.length > 0 ? oldestFirst : undefined };
}
