import { useQuery } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import { createPortal } from 'react-dom';
import { count } from '#clients';
import { describeAbility, LABEL, type ProposalList } from '#proposals';
import { ModeField } from '../rules/mode-field';
import { RuleSummary } from '../rules/rule-summary';
import { RulesDialog } from '../rules/rules-dialog';
import { isKnownKey, type KeyAccess } from '../server/keys';
import { queries } from '../server/queries';
import { admin } from '../server/request';

/** A key that is yet to be made. */
export type KeyDraft = KeyAccess & { label: string; takeOver: boolean };

export const BLANK_KEY: KeyDraft = { label: '', mode: 'propose', rules: [], takeOver: false };

/** Under `keys`, so that it is read again whenever they are. */
const queryKey = (label: string): string[] => ['keys', 'proposals', label];

export async function countProposals(label: string): Promise<number> {
  const query = new URLSearchParams({ agent: label, limit: '1' });
  return (await admin<ProposalList>('GET', `/proposals?${query}`)).total;
}

/** How many proposals a revoked key left under this label. They go to the next key that has it. */
export function useLeftProposals(typed: string): number {
  const label = typed.trim();
  const isFree = LABEL.test(label) && !isKnownKey(label);
  const { data = 0 } = useQuery({
    queryKey: queryKey(label),
    queryFn: () => countProposals(label),
    enabled: isFree,
    refetchInterval: 5000,
  });
  return isFree ? data : 0;
}

/** Whether the label owned proposals when the page last asked. */
export function isKnownOwner(label: string): boolean {
  return (queries.getQueryData<number>(queryKey(label)) ?? 0) > 0;
}

/** The label, mode and rules of a new key. `children` ends the first row. */
export function NewKeyFields(props: {
  draft: KeyDraft;
  leftProposals: number;
  onChange: (draft: KeyDraft) => void;
  children?: ReactNode;
}): ReactNode {
  const { draft, leftProposals } = props;
  const change = (part: Partial<KeyDraft>): void => props.onChange({ ...draft, ...part });
  const [isChoosing, setIsChoosing] = useState(false);
  const rulesDialog = (
    <RulesDialog
      title="Folders for the new key"
      action="Use these rules"
      initial={draft}
      onSave={(access) => {
        change(access);
        setIsChoosing(false);
      }}
      onClose={() => setIsChoosing(false)}
    />
  );
  return (
    <>
      <div className="fields">
        <label className="field wide">
          Label
          <input
            required
            placeholder="Such as Tag curator"
            maxLength={64}
            autoComplete="off"
            value={draft.label}
            onChange={({ target }) => change({ label: target.value, takeOver: false })}
          />
        </label>
        <ModeField access={draft} onChange={(mode) => change({ mode })} />
        <button type="button" onClick={() => setIsChoosing(true)}>
          Choose folders
        </button>
        {props.children}
      </div>
      {leftProposals > 0 && (
        <div className="notice warning">
          <p>
            A revoked key with this label left {count(leftProposals, 'pending proposal')}. Choose
            another label, unless this is the same agent.
          </p>
          <label className="take-over">
            <input
              type="checkbox"
              checked={draft.takeOver}
              onChange={({ target }) => change({ takeOver: target.checked })}
            />
            Take over: the new key can read, amend and withdraw{' '}
            {leftProposals === 1 ? 'it' : 'them'}
          </label>
        </div>
      )}
      <AccessSummary access={draft} />
      {/* Outside the form, which the dialog's buttons would otherwise submit. */}
      {isChoosing && createPortal(rulesDialog, document.querySelector('main')!)}
    </>
  );
}

/** What a key's mode and rules allow, in words. `children` starts the paragraph. */
export function AccessSummary(props: {
  access: KeyAccess;
  missingFolders?: string[];
  children?: ReactNode;
}): ReactNode {
  const { rules } = props.access;
  const { most, meaning } = describeAbility(props.access);
  return (
    <>
      <p className={most === 'write' ? 'cautious' : 'muted'}>
        {props.children}
        {meaning}
        {rules.length > 0 && ' These folders have their own rules:'}
      </p>
      <RuleSummary rules={rules} missingFolders={props.missingFolders} />
    </>
  );
}
