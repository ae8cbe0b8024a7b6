import {
  type FilesNamed,
  type PathMap,
  type Relocation,
  relocationOf,
  resolveLink,
} from '#markdown';
import { checkSize } from '../draft/notes';
import { relinked } from '../merge/relinked';
import { type Effect, pathMapOf } from '../proposal';

/** The links of a vault in which some effects are pending. */
export class PendingLinks {
  /** From the vault as it is to the vault with all the effects applied. */
  readonly whole: Relocation;
  /** The `nameKey`s of the links that accepting an effect may rewrite. */
  readonly keys: Set<string>;
  private readonly relocations: [Effect, Relocation][];

  constructor(effects: readonly Effect[], filesNamed: FilesNamed) {
    const maps = effects.map((effect) => pathMapOf({ ...effect, isChangeset: true }));
    const map: PathMap = {
      moves: maps.flatMap(({ moves }) => moves),
      created: maps.flatMap(({ created = [] }) => created),
      deleted: maps.flatMap(({ deleted = [] }) => deleted),
    };
    this.whole = relocationOf(map, filesNamed);
    this.relocations = effects
      .map((effect): [Effect, Relocation] => [effect, relocationOf(pathMapOf(effect), filesNamed)])
      .filter(([, { keys }]) => keys.size > 0);
    this.keys = new Set(this.relocations.flatMap(([, { keys }]) => [...keys]));
  }

  /** The text as accepting the effects would leave it. `own` wrote the text, and is not applied again. */
  follow(path: string, text: string, own?: Effect): string {
    return this.relocations.reduce(
      (result, [effect, relocation]) =>
        effect === own ? result : followLinks(path, result, relocation),
      text,
    );
  }
}

/** Each link keeps its meaning. A text whose links cannot be rewritten stays as it is. */
export function followLinks(path: string, text: string, relocation: Relocation): string {
  const result = relinked(path, text, relocation);
  return checkSize(result) ? text : result;
}

/** For a text that the command wrote knowing of the moves: only its broken links are rewritten. */
export function mendLinks(path: string, text: string, relocation: Relocation): string {
  return followLinks(path, text, {
    ...relocation,
    follow: (target, oldPath) =>
      resolveLink(target, path, relocation.filesNamed) === null
        ? relocation.follow(target, oldPath)
        : null,
  });
}
