import type { ReactNode } from 'react';
import { count, filesToRelink } from '#clients';
import { isMarkdown } from '#markdown';
import type { ProposalDetail } from '#proposals';
import { Notice } from '../controls/notice';
import { SomeOf } from '../controls/some-of';
import { Path } from '../text/text';

/** The links that an accept rewrites. Those that it cannot are among the proposal's warnings. */
export function Links({ proposal }: { proposal: ProposalDetail }): ReactNode {
  const { operation, affectedLinks, incomplete, staleReason } = proposal;
  const { paths, omitted } = filesToRelink(proposal);
  const noun = omitted === 0 && paths.every(isMarkdown) ? 'note' : 'file';
  // The server does not look at links for a path that is not allowed.
  const noneAffected =
    affectedLinks.length + proposal.mentions.length === 0 &&
    !proposal.divertedLinks &&
    !incomplete &&
    staleReason !== 'invalidPath';
  return (
    <>
      {paths.length > 0 && (
        <Notice
          tone="plain"
          title={`Links in ${count(paths.length + omitted, noun)} will be rewritten`}
        >
          <SomeOf items={paths} first={4} omitted={omitted}>
            {(path) => <Path path={path} />}
          </SomeOf>
        </Notice>
      )}
      {incomplete && (
        <Notice tone="plain" title="More links may be affected: the vault is still being indexed" />
      )}
      {noneAffected && operation === 'move' && (
        <Notice tone="plain" title="No link needs rewriting" />
      )}
      {noneAffected && operation === 'delete' && (
        <Notice tone="plain" title="No link will be left dangling" />
      )}
    </>
  );
}
