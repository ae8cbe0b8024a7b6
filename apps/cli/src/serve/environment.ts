import { failure } from '../exit-codes';

export interface AddressFlags {
  host?: string;
  port?: string;
}

/** The flags as settings, which is how they reach the gateway. */
export function addressSettings({ host, port }: AddressFlags): NodeJS.ProcessEnv {
  if (port !== undefined && !(/^\d+$/.test(port) && Number(port) >= 1 && Number(port) <= 65_535)) {
    throw failure('wrongUsage', `--port is "${port}". It must be a number from 1 to 65535.`);
  }
  return { ...(host && { LETTUCE_HOST: host }), ...(port && { LETTUCE_PORT: port }) };
}
