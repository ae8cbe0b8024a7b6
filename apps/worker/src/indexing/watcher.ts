import fs from 'node:fs';
import { isWithin } from '#markdown';
import { errorCode, isMissing } from '#vault';
import { isVisible } from './sweep';

export interface Watcher {
  /** Settles when changes are being reported, or `failure` says why not. */
  readonly started: Promise<void>;
  readonly failure?: string;
  /** Told of each folder before it is listed. */
  cover(folder: string): void;
  close(): Promise<void>;
}

/** Gets a path at or below which something changed: `''` if events may have been lost. */
type Report = (path: string) => void;

export function watch(root: string, report: Report): Watcher {
  return process.platform === 'linux'
    ? new FolderWatcher(root, report)
    : new TreeWatcher(root, report, process.platform === 'darwin' ? 'fs-events' : 'windows');
}

/** The kernel queues 16,384 events by default, and Node does not say when it dropped more. */
const FLOOD = 4096;

/**
 * One inotify watch for each folder. @parcel/watcher's inotify backend is not used: it does not
 * watch the folders inside one that appears, and drops a file's replacement and removal together.
 */
class FolderWatcher implements Watcher {
  readonly started = Promise.resolve();
  failure?: string;
  private readonly watches = new Map<string, fs.FSWatcher>();
  private eventsThisTurn = 0;

  constructor(
    private readonly root: string,
    private readonly report: Report,
  ) {}

  cover(folder: string): void {
    if (folder === '') this.failure = undefined;
    if (this.watches.has(folder)) return;
    try {
      const watch = fs.watch(`${this.root}/${folder}`, { persistent: false }, (_, name) =>
        this.heard(folder, name),
      );
      watch.on('error', () => this.changed(folder));
      this.watches.set(folder, watch);
    } catch (error) {
      if (!isMissing(error) && errorCode(error) !== 'EACCES') this.failure = errorCode(error);
    }
  }

  close(): Promise<void> {
    this.forget('');
    return Promise.resolve();
  }

  private heard(folder: string, name: string | null): void {
    if (this.eventsThisTurn++ === 0) setImmediate(() => (this.eventsThisTurn = 0));
    if (this.eventsThisTurn === FLOOD) this.changed('');
    else if (!name) this.changed(folder);
    else if (isVisible(name)) this.changed(folder ? `${folder}/${name}` : name);
  }

  /** A watch follows its folder through a rename, so the sweep has to make new ones. */
  private changed(path: string): void {
    if (this.watches.has(path)) this.forget(path);
    this.report(path);
  }

  private forget(start: string): void {
    for (const [folder, watch] of this.watches) {
      if (!isWithin(folder, start)) continue;
      watch.close();
      this.watches.delete(folder);
    }
  }
}

/** For systems that watch a whole tree. The backend is named, or Watchman would be spawned. */
class TreeWatcher implements Watcher {
  readonly started: Promise<void>;
  failure?: string;
  private subscription?: { unsubscribe(): Promise<void> };

  constructor(root: string, report: Report, backend: 'fs-events' | 'windows') {
    const heard = (error: Error | null, events: { path: string }[] = []): void => {
      if (error) report('');
      const paths = events.map(({ path }) => path.slice(root.length + 1));
      paths.filter(isVisible).forEach((path) => report(path));
    };
    const subscribe = async (): Promise<void> => {
      // eslint-disable-next-line @typescript-eslint/no-require-imports -- Linux never loads it
      const parcel = require('@parcel/watcher') as typeof import('@parcel/watcher');
      this.subscription = await parcel.subscribe(root, heard, {
        backend,
        ignore: ['.lettuce', '.git'],
      });
    };
    this.started = subscribe().catch((error: Error) => void (this.failure = error.message));
  }

  cover(): void {}

  async close(): Promise<void> {
    await this.started;
    await this.subscription?.unsubscribe().catch(() => undefined);
  }
}
