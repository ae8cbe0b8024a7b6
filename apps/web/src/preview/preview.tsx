import './preview.css';
import { useQuery } from '@tanstack/react-query';
import {
  createElement,
  Fragment,
  useCallback,
  useMemo,
  useState,
  type ReactNode,
  type RefCallback,
} from 'react';
import { count } from '#clients';
import { isBase, isCanvas } from '#markdown';
import type { EmbeddedNote } from '#proposals';
import { Notice } from '../controls/notice';
import { spellOutHidden } from '../text/hidden-characters';
import { Revealed } from '../text/text';
import { fetchImage, fetchNote, isImage, type Origin } from './embeds';
import { Address, Box } from './inline';
import { parse, type Tree } from './parse';
import { Properties } from './properties';

interface Source extends Origin {
  /** An embedded note's own embedded notes are only named, so that no loop can form. */
  isEmbedded?: boolean;
}

interface EmbedProps {
  target: string;
  alt: string;
  source: Source;
}

const MAX_CHARACTERS = 100_000;
const MAX_DEPTH = 100;
const OTHER_FILE = /\.(base|canvas|pdf|mp[34]|m4a|mov|ogg|wav|webm|flac|mkv)$/i;
const REMOTE = /^([a-z][a-z\d+.-]*:|\/\/)/i;
const SIZE = /(?:^|\|)\s*(\d{1,4})(?:x(\d{1,4}))?\s*$/;
const TAG_OR_COMMENT = /((?<!\S)#(?!\d+(?![\p{L}\p{N}_/-]))[\p{L}\p{M}\p{N}_/-]+|%%[^%]*%%)/u;
const WITHOUT_TEXT = new Set(['table', 'thead', 'tbody', 'tr']);
const PLAIN_TAGS = new Set(
  'p ul li blockquote pre code em strong del mark sup thead tbody tr'.split(' '),
);
/** A shorter cell stays on one line, so that no number, date or name is broken. */
const MAX_UNWRAPPED_CELL = 24;

export function Preview({ text, ...origin }: Origin & { text: string }): ReactNode {
  return (
    <div className="preview">
      <Note text={text.slice(0, MAX_CHARACTERS)} {...origin} />
      {text.length > MAX_CHARACTERS && (
        <Notice
          tone="plain"
          title={`The preview leaves out the last ${count(text.length - MAX_CHARACTERS, 'character')}.`}
        />
      )}
    </div>
  );
}

function Note({ text, path, proposal, isEmbedded }: Source & { text: string }): ReactNode {
  const isMarkdown = !isBase(path) && !isCanvas(path);
  const { data, error } = useQuery({
    queryKey: ['preview', text],
    queryFn: ({ signal }) => parse(text.replace(/\r\n?/g, '\n'), signal),
    enabled: isMarkdown,
    staleTime: 'static',
    structuralSharing: false,
  });
  const body = useMemo(
    () => data && render(data.body, { path, proposal, isEmbedded }, 0),
    [data, path, proposal, isEmbedded],
  );
  if (!isMarkdown) return <Verbatim text={text} />;
  const properties = isEmbedded ? undefined : data?.properties;
  return (
    <div aria-busy={!data && !error}>
      {properties && typeof properties === 'string' && <Verbatim text={properties} />}
      {Array.isArray(properties) && <Properties properties={properties} />}
      {body}
      {error && <Notice tone="plain" title={error.message} />}
    </div>
  );
}

function Verbatim({ text }: { text: string }): ReactNode {
  return (
    <pre>
      <Revealed>{text.replaceAll('\r\n', '\n')}</Revealed>
    </pre>
  );
}

/** No URL from the note becomes an `href` or `src`, so nothing in it can load, run or navigate. */
function render(node: Tree, source: Source, depth: number, inCode = false): ReactNode {
  const { tagName: tag = '', value, properties = {} } = node;
  const { href = '', src = '', alt = '', checked, mark, start, align, kind } = properties;
  if (node.type === 'raw')
    return (
      <code className="raw">
        <Revealed>{value ?? ''}</Revealed>
      </code>
    );
  if (value !== undefined) return inCode ? <Revealed>{value}</Revealed> : prose(value);
  if (depth > MAX_DEPTH) return '…';

  const isVerbatim = inCode || tag === 'code' || tag === 'math';
  const children = (node.children ?? [])
    .filter((child) => child.type === 'element' || !WITHOUT_TEXT.has(tag))
    .map((child, key) => (
      <Fragment key={key}>{render(child, source, depth + 1, isVerbatim)}</Fragment>
    ));
  if (PLAIN_TAGS.has(tag)) return createElement(tag, null, children);
  if (/^h\d$/.test(tag)) return <p className={`heading ${tag}`}>{children}</p>;
  switch (tag) {
    case 'br':
    case 'hr':
      return createElement(tag);
    case 'ol':
      return <ol start={start}>{children}</ol>;
    case 'table':
      return (
        <div className="table" role="group" aria-label="Table" tabIndex={0}>
          <table>{children}</table>
        </div>
      );
    case 'th':
    case 'td': {
      const className = textLength(node) > MAX_UNWRAPPED_CELL ? 'long' : undefined;
      return createElement(tag, { className, style: { textAlign: align } }, children);
    }
    case 'math':
      return <span className="math">{children}</span>;
    case 'input':
      return <Box checked={checked} mark={mark} name={mark ?? (checked ? 'Done' : 'To do')} />;
    case 'a':
      return <Address to={href}>{children}</Address>;
    case 'callout':
      return (
        <div className="callout" data-kind={kind}>
          {children}
        </div>
      );
    case 'callout-title':
      return <p className="callout-title">{children}</p>;
    case 'img':
    case 'embed':
      return <Embed target={tag === 'img' ? decoded(src) : src} alt={alt} source={source} />;
    default:
      return children;
  }
}

function textLength(root: Tree): number {
  const nodes = [root];
  for (const { children = [] } of nodes) nodes.push(...children);
  return nodes.reduce((sum, { value = '' }) => sum + value.length, 0);
}

/** A comment is dimmed and not hidden, since the person is judging all that the note holds. */
function prose(text: string): ReactNode {
  return text.split(TAG_OR_COMMENT).map((part, index) =>
    index % 2 ? (
      <span key={index} className={part.startsWith('#') ? 'pill' : 'muted'}>
        <Revealed>{part}</Revealed>
      </span>
    ) : (
      <Revealed key={index}>{part}</Revealed>
    ),
  );
}

function decoded(address: string): string {
  try {
    return decodeURIComponent(address);
  } catch {
    return address;
  }
}

/** An image or a note of the vault, or a placeholder that names it. */
function Embed({ target, alt, source }: EmbedProps): ReactNode {
  const file = target.split('#')[0]!.trim();
  const isRemote = REMOTE.test(file);
  const isPicture = isImage(file);
  const isLoadable = !isRemote && (isPicture || !(OTHER_FILE.test(file) || source.isEmbedded));
  const [isReached, ref] = useIsReached();
  const [isBroken, setIsBroken] = useState(false);
  const { data, error } = useQuery<string | EmbeddedNote>({
    queryKey: ['embed', target, source.path, source.proposal, isLoadable],
    queryFn: ({ signal }) =>
      isPicture ? fetchImage(file, source, signal) : fetchNote(target, source),
    enabled: isLoadable && isReached,
    staleTime: ({ state }) => (isPicture && state.data ? 'static' : 0),
  });
  const caption = alt.replace(SIZE, '');

  if (!data || isBroken) {
    let what = isPicture ? 'Image' : 'Embeds';
    if (isRemote) what = 'Image, not loaded';
    else if (error || isBroken) what = `${isPicture ? 'Image' : 'Embed'}, not shown`;
    return (
      <span ref={ref} className="image" title={error ? spellOutHidden(error.message) : undefined}>
        {what}: <Revealed>{[caption, target].filter(Boolean).join(' · ')}</Revealed>
      </span>
    );
  }
  if (typeof data === 'string') {
    const [, width, height] = SIZE.exec(alt) ?? [];
    return (
      <img
        src={data}
        alt={spellOutHidden(caption || file)}
        title={spellOutHidden(file)}
        width={width}
        height={height}
        onError={() => setIsBroken(true)}
      />
    );
  }
  return (
    <div className="embedded">
      <p className="embedded-name">
        <Revealed>{target.replaceAll('#', ' > ')}</Revealed>
      </p>
      <Note text={data.text} path={data.path} proposal={source.proposal} isEmbedded />
      {data.partial && <p className="muted">The rest is not shown.</p>}
    </div>
  );
}

/** A note can embed thousands of files, so each is fetched only once it is scrolled to. */
function useIsReached(): [boolean, RefCallback<Element>] {
  const [isReached, setIsReached] = useState(false);
  const ref = useCallback((element: Element) => {
    const observer = new IntersectionObserver((entries) => {
      if (entries.some(({ isIntersecting }) => isIntersecting)) setIsReached(true);
    });
    observer.observe(element);
    return () => observer.disconnect();
  }, []);
  return [isReached, ref];
}
