import './changeset.css';
import { useMemo, useState, type ReactNode } from 'react';
import type { ChangesetDetail, Excerpt } from '#proposals';
import { Notice } from '../controls/notice';
import { SomeOf } from '../controls/some-of';
import { useTextView } from '../proposal/text-view';
import { Consequences } from '../proposal/consequences';
import { Obstacles } from '../proposal/obstacles';
import { Warnings } from '../proposal/warnings';
import { Path, Text } from '../text/text';
import { ChangedFiles } from './changed-files';
import { groupsOf } from './groups';

interface ChangesetProps {
  proposal: ChangesetDetail;
  /** The element that scrolls the whole proposal. */
  scroller: HTMLElement;
}

export function ChangesetView({ proposal, scroller }: ChangesetProps): ReactNode {
  const groups = useMemo(() => groupsOf(proposal), [proposal]);
  const { view, viewChoice, leavePreview } = useTextView();
  const [jump, setJump] = useState<Excerpt>();
  const show = (excerpt: Excerpt): void => {
    if (excerpt.line) leavePreview();
    setJump({ ...excerpt });
  };
  return (
    <>
      <Obstacles proposal={proposal} onShow={show} />
      <Warnings proposal={proposal} onShow={show} />
      {proposal.keepsAllText && (
        <Notice tone="plain" title="No text is lost: what leaves one note is in another" />
      )}
      <Consequences proposal={proposal} />
      <Restructuring proposal={proposal} />
      <ChangedFiles
        id={proposal.id}
        groups={groups}
        view={view}
        viewChoice={viewChoice}
        scroller={scroller}
        jump={jump}
        onJump={setJump}
      />
    </>
  );
}

/** What a changeset does that no one file's diff shows. */
function Restructuring({ proposal }: { proposal: ChangesetDetail }): ReactNode {
  const { folders = [], redirects = [], headings = [] } = proposal;
  const sentences = [
    ...folders.map(({ path, newPath }) => (
      <>
        The folder <Path path={`${path}/`} />{' '}
        {newPath === null ? (
          'is deleted'
        ) : (
          <>
            moves to <Path path={`${newPath}/`} />
          </>
        )}
      </>
    )),
    ...redirects.map(({ path, redirectTo }) => (
      <>
        Links to <Path path={path} /> will lead to <Path path={redirectTo} />
      </>
    )),
    ...headings.map(({ path, heading, newHeading, newPath }) =>
      newPath === undefined ? (
        <>
          In <Path path={path} />, the heading “<Text>{heading}</Text>” becomes “
          <Text>{newHeading}</Text>”, and links to it follow
        </>
      ) : (
        <>
          Links to “<Text>{heading}</Text>” in <Path path={path} /> will lead to{' '}
          <Path path={newPath} />
        </>
      ),
    ),
  ];
  if (sentences.length === 0) return null;
  return (
    <Notice tone="plain" title="What the diffs do not show">
      <SomeOf items={sentences}>{(sentence) => sentence}</SomeOf>
      {folders.length > 0 && (
        <p className="muted">Only the files listed below go with a folder. Any other stays.</p>
      )}
    </Notice>
  );
}
