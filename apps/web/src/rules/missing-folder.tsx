import type { ReactNode } from 'react';
import type { AccessLevel, FolderRule } from '#proposals';
import { Notice } from '../controls/notice';
import { Text } from '../text/text';
import { LEVEL_NAMES } from './folders';

interface MissingFolderProps {
  rule: FolderRule;
  /** Another folder has the name now. */
  isReplaced: boolean;
  onSetRule: (folder: string, level?: AccessLevel) => void;
}

/** Asks what becomes of a rule whose folder was renamed, moved or deleted. */
export function MissingFolder({ rule, isReplaced, onSetRule }: MissingFolderProps): ReactNode {
  const { folder, access } = rule;
  const title = (
    <>
      <Text>{folder}</Text> was renamed, moved or deleted
    </>
  );
  return (
    <Notice tone="warning" title={title}>
      <p>
        Its rule is {LEVEL_NAMES[access]}. If it has a new name, set a rule on that folder below.
        {isReplaced && ' The folder that has the old name now is a different one.'}
      </p>
      <div className="buttons" role="group" aria-label={`The rule for ${folder}`}>
        {isReplaced && (
          <button onClick={() => onSetRule(folder, access)}>Keep for the new folder</button>
        )}
        <button onClick={() => onSetRule(folder)}>Remove this rule</button>
      </div>
    </Notice>
  );
}
