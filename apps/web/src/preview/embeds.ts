// Reads what a note embeds from the vault, with the person's token.
import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import type { EmbeddedNote } from '#proposals';
import { admin, send } from '../server/request';

/** Gives a `data:` URL, so that an SVG which is opened by itself does not run in this origin. */
export function useVaultImage(
  target: string,
  from: string,
  enabled: boolean,
): UseQueryResult<string> {
  return useQuery({
    queryKey: ['embed', 'image', target, from],
    async queryFn({ signal }) {
      const query = new URLSearchParams({ target, from });
      const image = await (await send('GET', `/embeds/image?${query}`, { signal })).blob();
      return new Promise<string>((resolve, reject) => {
        const reader = new FileReader();
        reader.onload = () => resolve(reader.result as string);
        reader.onerror = () => reject(new Error('The image could not be read.'));
        reader.readAsDataURL(image);
      });
    },
    enabled,
    staleTime: ({ state }) => (state.data ? 'static' : 0),
  });
}

/** `link` may end in `#Heading` or `#^block`. */
export function useVaultNote(
  link: string,
  from: string,
  enabled: boolean,
): UseQueryResult<EmbeddedNote> {
  return useQuery({
    queryKey: ['embed', 'note', link, from],
    async queryFn() {
      const [name, ...fragments] = link.split('#');
      const fragment = fragments.at(-1) ?? '';
      const query = new URLSearchParams({ target: name || `/${from}`, from });
      if (fragment && !fragment.startsWith('^')) query.set('heading', fragment);
      const note = await admin<EmbeddedNote>('GET', `/embeds/note?${query}`);
      if (!fragment.startsWith('^')) return note;
      return { ...note, text: blockIn(note.text, fragment), partial: false };
    },
    enabled,
  });
}

/** The list item or the paragraph that ends in `id`, or the block above an id that stands alone. */
function blockIn(text: string, id: string): string {
  const endsInId = (part: string): boolean => part.trimEnd().endsWith(id);
  const item = text.split('\n').find((line) => /^\s*([-*+]|\d+[.)]) /.test(line) && endsInId(line));
  const blocks = text.split(/\n\s*\n/);
  const at = blocks.findIndex(endsInId);
  const block = item?.trim() ?? blocks[blocks[at]?.trim() === id ? at - 1 : at];
  if (block === undefined) throw new Error('The block was not found.');
  return block.replace(id, '');
}
