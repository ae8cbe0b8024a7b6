// A file that is no note. Its bytes reach the page only as an image's source or as text.
import { useQuery } from '@tanstack/react-query';
import { lookup } from 'mrmime';
import { useMemo, useState, type ReactNode } from 'react';
import { count, number } from '#clients';
import { DiffView, useComparison } from '../diff/diff-view';
import { fetchImage, isImage } from '../preview/embeds';
import type { TextView } from '../proposal/text-view';
import { spellOutHidden } from '../text/hidden-characters';

interface WrittenProps {
  change: { path: string; newPath?: string; beforeBase64?: string; afterBase64: string };
  view: TextView | 'short';
}

/** A picture before and after, and text as a diff. An SVG is both, since it draws only part of itself. */
export function WrittenAttachment({ change, view }: WrittenProps): ReactNode {
  const { path, newPath = path, beforeBase64, afterBase64 } = change;
  const texts = useMemo(
    () => ({ before: decodeText(beforeBase64 ?? ''), after: decodeText(afterBase64) }),
    [beforeBase64, afterBase64],
  );
  const comparison = useComparison(texts);
  const isText = texts.before !== null && texts.after !== null && !/\.pdf$/i.test(newPath);
  const picture = (caption: string, name: string, base64: string): ReactNode => (
    <Picture caption={caption} path={name} source={`data:${lookup(name)};base64,${base64}`} />
  );
  return (
    <>
      {isImage(newPath) && (
        <div className="pictures">
          {beforeBase64 !== undefined && picture('Before', path, beforeBase64)}
          {picture(beforeBase64 === undefined ? 'New' : 'After', newPath, afterBase64)}
        </div>
      )}
      {isText && <DiffView comparison={comparison} layout={view === 'preview' ? 'inline' : view} />}
      {!isText && !isImage(newPath) && (
        <p className="diff-empty">What is in this file cannot be shown here.</p>
      )}
    </>
  );
}

/** The proposal does not hold a file that it deletes, so this one comes from the vault. */
export function DeletedPicture({ path }: { path: string }): ReactNode {
  const { data } = useQuery({
    queryKey: ['picture', path],
    queryFn: ({ signal }) => fetchImage(`/${path}`, { path }, signal),
  });
  if (!data) return null;
  return (
    <div className="pictures">
      <Picture caption="Deleted" path={path} source={data} />
    </div>
  );
}

/** No script runs in an `img`, and a `data:` URL that is opened by itself is not in this origin. */
function Picture(props: { caption: string; path: string; source: string }): ReactNode {
  const { caption, path, source } = props;
  const [pixels, setPixels] = useState<string>();
  const [isBroken, setIsBroken] = useState(false);
  return (
    <figure>
      <figcaption>
        {caption} <span className="muted">{pixels}</span>
      </figcaption>
      {isBroken ? (
        <p className="muted">This is no picture that the browser can show.</p>
      ) : (
        <img
          src={source}
          alt={`${caption}: ${spellOutHidden(path)}`}
          onLoad={({ currentTarget: { naturalWidth, naturalHeight } }) =>
            setPixels(`${naturalWidth} × ${naturalHeight}`)
          }
          onError={() => setIsBroken(true)}
        />
      )}
    </figure>
  );
}

/** Null if the bytes are not text in UTF-8. */
function decodeText(base64: string): string | null {
  const binary = atob(base64);
  if (binary.includes('\0')) return null;
  const bytes = new Uint8Array(binary.length).map((_, at) => binary.charCodeAt(at));
  try {
    return new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(bytes);
  } catch {
    return null;
  }
}

export function fileSize(bytes: number): string {
  if (bytes < 1000) return count(bytes, 'byte');
  const [amount, unit] = bytes < 999_500 ? [bytes / 1e3, 'kB'] : [bytes / 1e6, 'MB'];
  return `${number(Number(amount.toPrecision(3)))} ${unit}`;
}
