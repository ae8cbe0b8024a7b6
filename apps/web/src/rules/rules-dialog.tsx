import './rules.css';
import { useMemo, useState, type ReactNode } from 'react';
import { foldName } from '#markdown';
import { Access, type AccessLevel, type StillHidden } from '#proposals';
import type { KeyAccess } from '../server/keys';
import { Action } from '../controls/action';
import { Dialog } from '../controls/dialog';
import { FailureNotice, LoadFailure } from '../controls/notice';
import type { Failure } from '../server/mutations';
import { DormantRule } from './dormant-rule';
import { FolderTree } from './folder-tree';
import { useFolders } from './folders';
import { ModeField } from './mode-field';
import { NoteCounts } from './note-counts';

interface RulesDialogProps {
  title: string;
  action: string;
  initial: KeyAccess;
  /** What no change of mode or rules shows to the key. */
  stillHidden?: StillHidden[];
  isSaving?: boolean;
  failure?: Failure;
  onSave: (access: KeyAccess) => void;
  onClose: () => void;
}

const NOTHING: StillHidden[] = [];

/** Edits a mode and folder rules, and shows what they come to before they are saved. */
export function RulesDialog(props: RulesDialogProps): ReactNode {
  const { folders, error } = useFolders();
  const { stillHidden = NOTHING } = props;
  const [mode, setMode] = useState(props.initial.mode);
  const [rules, setRules] = useState(props.initial.rules);
  const access = useMemo(() => new Access({ mode, rules }), [mode, rules]);
  const existing = useMemo(() => new Set(folders?.map(({ folded }) => folded)), [folders]);

  const setRule = (folder: string, level?: AccessLevel | ''): void => {
    const others = rules.filter((rule) => foldName(rule.folder) !== foldName(folder));
    setRules(level ? [...others, { folder, access: level }] : others);
  };
  const dormant = folders ? rules.filter(({ folder }) => !existing.has(foldName(folder))) : [];

  return (
    <Dialog title={props.title} onClose={props.onClose}>
      <div className="rules">
        <div className="rules-mode">
          <ModeField access={{ mode, rules }} onChange={setMode} />
          <p className="muted">
            A rule covers a folder and all that is in it. The deepest rule decides, and with none
            the mode does.
          </p>
        </div>
        {dormant.map((rule) => (
          <DormantRule key={rule.folder} rule={rule} onRemove={() => setRule(rule.folder)} />
        ))}
        {folders && (
          <FolderTree
            folders={folders}
            rules={rules}
            access={access}
            stillHidden={stillHidden}
            onSetRule={setRule}
          />
        )}
        {!folders && !error && <p className="muted">Loading the folders…</p>}
      </div>
      <div className="stack">
        <FailureNotice failure={props.failure} />
        <LoadFailure error={error} />
        {folders && (
          <NoteCounts mode={mode} rules={rules} folders={folders} stillHidden={stillHidden} />
        )}
        <div className="buttons">
          <button onClick={props.onClose}>{props.isSaving ? 'Close' : 'Cancel'}</button>
          <Action
            className="primary"
            disabled={!folders}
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
