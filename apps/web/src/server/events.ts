import type { Announcement } from '#proposals';
import { send } from './request';

interface Listener {
  connected(): void;
  disconnected(): void;
  heard(announcement: Announcement): void;
}

const RECONNECT_MS = 1000;

/** Follows the event stream until aborted. EventSource cannot send an Authorization header. */
export async function listen(listener: Listener, signal: AbortSignal): Promise<void> {
  while (!signal.aborted) {
    await readStream(listener, signal).catch(() => undefined);
    if (signal.aborted) return;
    listener.disconnected();
    await new Promise((resolve) => setTimeout(resolve, RECONNECT_MS));
  }
}

async function readStream(listener: Listener, signal: AbortSignal): Promise<void> {
  const response = await send('GET', '/events', { signal });
  const reader = response.body!.pipeThrough(new TextDecoderStream()).getReader();
  listener.connected();
  let unfinished = '';
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const lines = (unfinished + chunk.value).split('\n');
    unfinished = lines.pop() ?? '';
    for (const line of lines) {
      if (line.startsWith('data:')) listener.heard(JSON.parse(line.slice(5)) as Announcement);
    }
  }
}
