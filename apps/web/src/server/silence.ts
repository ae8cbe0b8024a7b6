// A connection can go silent without closing, as when a phone leaves its network. A browser then
// waits for minutes, or for ever.

/** Longer than a command waits for the worker, and than two of the event stream's heartbeats. */
const LONG_SILENCE_MS = 35_000;
/** For a small request that is sent again and again until it is answered. */
export const SHORT_SILENCE_MS = 8000;

export interface SilenceLimit {
  /** How long nothing may arrive. */
  silenceMs?: number;
  /** Asked when no answer has begun in that time. If the server is busy, the wait starts again. */
  isServerBusy?: () => Promise<boolean>;
}

/** Like `fetch`, but it fails, or its body does, once nothing has arrived for too long. */
export async function fetchUnlessSilent(
  url: string,
  { silenceMs = LONG_SILENCE_MS, isServerBusy, signal, ...init }: RequestInit & SilenceLimit,
): Promise<Response> {
  const silent = new AbortController();
  const giveUp = (): void => silent.abort();
  let timer: ReturnType<typeof setTimeout> | undefined;
  const restartTimer = (action: () => unknown, ms = silenceMs): void => {
    clearTimeout(timer);
    timer = setTimeout(action, ms);
  };
  let isWaiting = true;
  const askServer = async (): Promise<void> => {
    const isBusy = await isServerBusy?.();
    if (!isWaiting) return;
    if (isBusy) restartTimer(askServer);
    // The server may have finished just now, with its answer still on the way.
    else restartTimer(giveUp, SHORT_SILENCE_MS);
  };

  restartTimer(isServerBusy ? askServer : giveUp);
  const response = await fetch(url, {
    ...init,
    cache: 'no-store',
    signal: signal ? AbortSignal.any([signal, silent.signal]) : silent.signal,
  }).finally(() => {
    isWaiting = false;
    restartTimer(giveUp);
  });
  const watch = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller) {
      restartTimer(giveUp);
      controller.enqueue(chunk);
    },
    flush: () => clearTimeout(timer),
  });
  return new Response(response.body?.pipeThrough(watch), response);
}
