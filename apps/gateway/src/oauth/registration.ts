import { type ClientMetadata, errors } from 'oidc-provider';
import { isHttpsOrLoopback } from '#vault/settings';

const MAX_REDIRECTS = 10;
const MAX_REDIRECT_LENGTH = 500;
/** Without the characters that move a terminal's cursor, break a line or reverse the text. */
const NAME = /^[^\p{Cc}\p{Bidi_Control}\p{Zl}\p{Zp}]{1,100}$/u;

/** The rest is dropped, which bounds a registration's size and leaves no address to fetch. */
const KEPT = [
  'client_id',
  'client_id_issued_at',
  'client_name',
  'client_secret',
  'client_secret_expires_at',
  'redirect_uris',
  'token_endpoint_auth_method',
];

/** Lettuce's rules for a registration, applied in place before the library checks its own. */
export function restrictRegistration(metadata: ClientMetadata): void {
  for (const name of Object.keys(metadata)) if (!KEPT.includes(name)) delete metadata[name];

  const { client_name: name, redirect_uris: redirects } = metadata;
  if (typeof name === 'string' && !NAME.test(name)) {
    throw new errors.InvalidClientMetadata(
      'client_name must have 1 to 100 characters, and no control characters',
    );
  }
  if (!Array.isArray(redirects) || redirects.length > MAX_REDIRECTS || !redirects.every(isSafe)) {
    throw new errors.InvalidClientMetadata(
      `redirect_uris must be at most ${MAX_REDIRECTS} addresses, each on https or loopback`,
    );
  }
  // Only a native client may return to whichever loopback port it finds free.
  const isNative = redirects.some((uri: string) => new URL(uri).protocol === 'http:');
  metadata.application_type = isNative ? 'native' : 'web';
}

function isSafe(uri: unknown): boolean {
  if (typeof uri !== 'string' || uri.length > MAX_REDIRECT_LENGTH) return false;
  return URL.canParse(uri) && isHttpsOrLoopback(new URL(uri));
}
