import './preview.css';
import { useQuery } from '@tanstack/react-query';
import { createElement, Fragment, useMemo, type ReactNode } from 'react';
import { Notice } from '../controls/notice';
import { spellOutHidden } from '../text/hidden-characters';
import { Revealed } from '../text/text';
import { count } from '../text/wording';
import { parse, type Tree } from './parse';

const MAX_CHARACTERS = 100_000;
const DEEPEST = 100;
const FRONTMATTER = /^\uFEFF?---\n((?:[^]*?\n)??)---(?:\n|$)/;
const WIKILINK = /\[\[([^[\]\n]{1,300})\]\]/;
const WITHOUT_TEXT = new Set(['table', 'thead', 'tbody', 'tr']);
const PLAIN_TAGS = new Set(
  'p ul li blockquote pre code em strong del sup table thead tbody tr th td'.split(' '),
);

export function Preview({ text }: { text: string }): ReactNode {
  const start = text.slice(0, MAX_CHARACTERS).replaceAll('\r\n', '\n');
  const [block = '', frontmatter] = FRONTMATTER.exec(start) ?? [];
  const body = start.slice(block.length);
  const { data, error } = useQuery({
    queryKey: ['preview', body],
    queryFn: ({ signal }) => parse(body, signal),
    staleTime: 'static',
    structuralSharing: false,
  });
  const rendered = useMemo(() => data && render(data, 0), [data]);

  return (
    <div className="preview" aria-busy={!data && !error}>
      {frontmatter && (
        <pre className="frontmatter">
          <Revealed>{frontmatter}</Revealed>
        </pre>
      )}
      {rendered}
      {error && <Notice tone="plain" title={error.message} />}
      {text.length > MAX_CHARACTERS && (
        <Notice
          tone="plain"
          title={`The preview leaves out the last ${count(text.length - MAX_CHARACTERS, 'character')}.`}
        />
      )}
    </div>
  );
}

/** No attribute of the note's reaches the document, so nothing in it can load, run or navigate. */
function render(node: Tree, depth: number, inCode = false): ReactNode {
  const { tagName: tag = '', value, properties: { href, src, alt, checked, start } = {} } = node;
  if (node.type === 'raw') return <code className="raw">{prose(value ?? '', true)}</code>;
  if (value !== undefined) return prose(value, inCode);
  if (depth > DEEPEST) return '…';

  const children = (node.children ?? [])
    .filter((child) => child.type === 'element' || !WITHOUT_TEXT.has(tag))
    .map((child, key) => (
      <Fragment key={key}>{render(child, depth + 1, inCode || tag === 'code')}</Fragment>
    ));
  if (PLAIN_TAGS.has(tag)) return createElement(tag, null, children);
  if (/^h\d$/.test(tag)) return <p className={`heading ${tag}`}>{children}</p>;
  switch (tag) {
    case 'br':
    case 'hr':
      return createElement(tag);
    case 'ol':
      return <ol start={start}>{children}</ol>;
    case 'input':
      return <span className="task">{checked ? '☑' : '☐'}</span>;
    case 'a':
      return (
        <span className="address" title={spellOutHidden(href ?? '')}>
          {children}
        </span>
      );
    case 'img':
      return (
        <span className="image">
          Image, not loaded: <Revealed>{[alt, src].filter(Boolean).join(' · ')}</Revealed>
        </span>
      );
    default:
      return children;
  }
}

function prose(text: string, literal: boolean): ReactNode {
  return (literal ? [text] : text.split(WIKILINK)).map((part, index) =>
    index % 2 ? (
      <span key={index} className="address" title={spellOutHidden(part)}>
        <Revealed>{part.slice(part.indexOf('|') + 1)}</Revealed>
      </span>
    ) : (
      <Revealed key={index}>{part}</Revealed>
    ),
  );
}
