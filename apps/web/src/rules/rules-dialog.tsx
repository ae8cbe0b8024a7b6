import './rules.css';
import { useQuery } from '@tanstack/react-query';
import { useMemo, useState, type ReactNode } from 'react';
import { foldName } from '#markdown';
import { Access, type AccessLevel, type FolderList } from '#proposals';
import type { KeyGrant } from '../agents/keys';
import { ModeField } from '../agents/key-fields';
import { Action } from '../controls/action';
import { Dialog } from '../controls/dialog';
import { FailureNotice, LoadFailure } from '../controls/notice';
import type { Failure } from '../server/mutations';
import { admin } from '../server/request';
import { count, number } from '../text/wording';
import { FolderTree } from './folder-tree';
import { countNotes, linkFolders, type Folder } from './folders';
import { MissingFolder } from './missing-folder';

interface RulesDialogProps {
  title: string;
  action: string;
  initial: KeyGrant;
  /** The folders over which the key is suspended. */
  missingFolders?: string[];
  isSaving?: boolean;
  failure?: Failure;
  onSave: (grant: KeyGrant) => void;
  onClose: () => void;
}

/** Edits a mode and folder rules, and shows what they come to before they are saved. */
export function RulesDialog(props: RulesDialogProps): ReactNode {
  const { data, error } = useQuery({
    queryKey: ['folders'],
    queryFn: () => admin<FolderList>('GET', '/folders'),
    gcTime: 0,
  });
  // Not the query's `select`, which would compare two of these circular trees without end.
  const folders = useMemo(() => data && linkFolders(data), [data]);
  const [mode, setMode] = useState(props.initial.mode);
  const [rules, setRules] = useState(props.initial.rules);
  const [undecided, setUndecided] = useState(props.missingFolders ?? []);
  const access = useMemo(() => new Access({ mode, rules }), [mode, rules]);
  const existing = useMemo(() => new Set(folders?.map(({ folded }) => folded)), [folders]);

  const setRule = (folder: string, level?: AccessLevel): void => {
    const isOther = (other: string): boolean => foldName(other) !== foldName(folder);
    const others = rules.filter((rule) => isOther(rule.folder));
    setRules(level ? [...others, { folder, access: level }] : others);
    setUndecided(undecided.filter(isOther));
  };
  const exists = (folder: string): boolean => existing.has(foldName(folder));
  const missing = folders
    ? rules.filter(({ folder }) => undecided.includes(folder) || !exists(folder))
    : [];

  return (
    <Dialog title={props.title} onClose={props.onClose}>
      <div className="rules">
        <div className="rules-mode">
          <ModeField mode={mode} onChange={setMode} />
          <p className="muted">
            A rule covers a folder and all that is in it. The deepest rule decides, and with none
            the mode does.
          </p>
        </div>
        {missing.map((rule) => (
          <MissingFolder
            key={rule.folder}
            rule={rule}
            isReplaced={exists(rule.folder)}
            onSetRule={setRule}
          />
        ))}
        {folders && (
          <FolderTree folders={folders} rules={rules} access={access} onSetRule={setRule} />
        )}
        {!folders && !error && <p className="muted">Loading the folders…</p>}
      </div>
      <div className="stack">
        <FailureNotice failure={props.failure} />
        <LoadFailure error={error} />
        {folders && <NoteCounts access={access} folders={folders} />}
        {missing.length > 0 && (
          <p className="muted">
            To save, first decide on {count(missing.length, 'missing folder')} above.
          </p>
        )}
        <div className="buttons">
          <button onClick={props.onClose}>{props.isSaving ? 'Close' : 'Cancel'}</button>
          <Action
            className="primary"
            disabled={!folders || missing.length > 0}
            busy={props.isSaving}
            onClick={() => props.onSave({ mode, rules })}
          >
            {props.action}
          </Action>
        </div>
      </div>
    </Dialog>
  );
}

function NoteCounts({ access, folders }: { access: Access; folders: Folder[] }): ReactNode {
  const { hidden, read, propose, write } = useMemo(
    () => countNotes(access, folders),
    [access, folders],
  );
  const seen = read + propose + write;
  return (
    <p role="status">
      Sees <strong>{number(seen)}</strong> of {count(seen + hidden, 'note')}, proposes on{' '}
      <strong>{number(propose)}</strong> and writes <strong>{number(write)}</strong> without review.
    </p>
  );
}
