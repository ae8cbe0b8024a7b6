/** A node of a hast tree, as far as the preview reads it. */
export interface Tree {
  type: string;
  tagName?: string;
  value?: string;
  properties?: { href?: string; src?: string; alt?: string; checked?: boolean; start?: number };
  children?: Tree[];
}

const TIME_LIMIT_MS = 5000;

let idle: Worker | undefined;

/** Some Markdown takes quadratic time to parse, so it is done in a worker that can be ended. */
export function parse(markdown: string, signal: AbortSignal): Promise<Tree> {
  const worker = idle ?? new Worker(new URL('./parse.worker.ts', import.meta.url));
  idle = undefined;
  return new Promise((resolve, reject) => {
    const giveUp = (): void => {
      clearTimeout(timer);
      worker.terminate();
      reject(new Error('This note could not be rendered in time.'));
    };
    const timer = setTimeout(giveUp, TIME_LIMIT_MS);
    signal.addEventListener('abort', giveUp);
    worker.onerror = giveUp;
    worker.onmessage = ({ data }: MessageEvent<string>) => {
      clearTimeout(timer);
      signal.removeEventListener('abort', giveUp);
      worker.onerror = (event) => event.preventDefault();
      idle?.terminate();
      idle = worker;
      resolve(JSON.parse(data) as Tree);
    };
    worker.postMessage(markdown);
  });
}
