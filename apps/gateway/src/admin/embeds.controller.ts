import { Get, Query, Res, StreamableFile } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { lookup } from 'mrmime';
import { relocationOf, resolveLink, sectionUnder } from '#markdown';
import {
  type Bytes,
  type EmbeddedNote,
  isRefused,
  pathMapOf,
  proposalNotFound,
  type Refused,
  refuse,
  type Text as NoteText,
} from '#proposals';
import { readBytes, Vault } from '#vault';
import { Text } from '../arguments/fields';
import { ID_FORMAT, PATH_LENGTH } from '../tools/shared-arguments';
import { AdminController, AdminEndpoint } from './endpoint';

const MAX_IMAGE_BYTES = 20 * 1024 * 1024;
const MAX_NOTE_CHARACTERS = 20_000;

class LinkQuery {
  @Text('The file as a link names it, such as "photo.png".', PATH_LENGTH)
  target!: string;

  @Text('The path of the note that holds the link.', { optional: true, ...PATH_LENGTH })
  from?: string;

  @Text('Follow the link in the vault as this proposal would leave it.', {
    optional: true,
    format: ID_FORMAT,
  })
  proposal?: string;
}

/** The file that a link leads to. */
interface Linked {
  path: string;
  /** What the proposal writes there, or else the path at which the disk has the file now. */
  source: NoteText | Bytes | { kind: 'disk'; path: string };
}

class NoteQuery extends LinkQuery {
  @Text('Only the section under this heading.', { optional: true, max: 1000 })
  heading?: string;
}

/** What a note embeds, for the page's preview. */
@AdminController('Embeds', 'embeds')
export class EmbedsController {
  constructor(private readonly vault: Vault) {}

  @Get('image')
  @AdminEndpoint('Give the image that a link leads to', 'Its bytes')
  image(
    @Query() query: LinkQuery,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): StreamableFile | Refused {
    const linked = this.follow(query);
    if (isRefused(linked)) return linked;
    const { path, source } = linked;
    const type = lookup(path);
    const notAnImage = refuse('unsupportedFile', `${path} is not an image.`);
    if (!type?.startsWith('image/')) return notAnImage;
    const file =
      source.kind === 'disk'
        ? readBytes(this.vault.layout.note(source.path), MAX_IMAGE_BYTES)
        : source;
    if (file.kind === 'tooLarge') return refuse('tooLarge', `${path} is larger than 20 MiB.`);
    if (file.kind !== 'bytes') return notAnImage;
    // An SVG can hold scripts. These headers keep a browser from running it as a page of this host.
    void reply.header('content-security-policy', "default-src 'none'; sandbox");
    return new StreamableFile(file.bytes, { type, disposition: 'attachment' });
  }

  @Get('note')
  @AdminEndpoint('Give the start of the note that a link leads to', 'path, text, partial')
  note(@Query() { heading, ...link }: NoteQuery): EmbeddedNote | Refused {
    const linked = this.follow(link);
    if (isRefused(linked)) return linked;
    const { path, source } = linked;
    const note =
      source.kind === 'disk' ? this.vault.notes.note(source.path, { exact: true }) : source;
    if (note.kind !== 'present' && note.kind !== 'text')
      return 'error' in note ? { error: note.error } : notFound(link);
    const range = heading ? sectionUnder(note.text, heading) : { from: 0, to: note.text.length };
    if (isRefused(range)) return range;
    const end = Math.min(range.to, range.from + MAX_NOTE_CHARACTERS);
    return { path, text: note.text.slice(range.from, end).toWellFormed(), partial: end < range.to };
  }

  /** The index says which file a link means, and the path rules whether it may be read. */
  private follow(link: LinkQuery): Linked | Refused {
    const { target, from = '', proposal: id } = link;
    const { index, proposals } = this.vault;
    const absence = this.vault.absence();
    if (absence) return absence;
    if (id === undefined) return this.onDisk(index.resolve(target, from) ?? target, link);

    const proposal = proposals.get(id);
    if (!proposal) return proposalNotFound(id);
    // Unlike a lone change's map, a changeset's names the files that are created and deleted.
    const map = pathMapOf({ ...proposal, isChangeset: true });
    const { filesNamed } = relocationOf(map, index.isReady() ? index.filesNamed : () => []);
    const path = resolveLink(target, from, filesNamed);
    if (path === null) return notFound(link);
    const change = proposal.changes.find((one) => one.after && (one.newPath ?? one.path) === path);
    if (change?.after && change.after.kind !== 'unread') return { path, source: change.after };
    const found = this.onDisk(change?.path ?? path, link);
    return isRefused(found) ? found : { ...found, path };
  }

  private onDisk(path: string, link: LinkQuery): Linked | Refused {
    const found = this.vault.notes.locate(path);
    if ('error' in found) return { error: found.error };
    if (found.kind !== 'file') return notFound(link);
    return { path: found.path, source: { kind: 'disk', path: found.path } };
  }
}

function notFound({ target }: LinkQuery): Refused {
  return refuse('noteNotFound', `No file in the vault is named ${JSON.stringify(target)}.`);
}
