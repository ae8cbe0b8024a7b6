import { keysOf } from '#markdown';
import { type Command, type CommandOf, stepsOf } from '../commands';
import { namesFolder } from '../draft/notes';
import { pathMapOf } from '../proposal';
import { isDue } from '../keys/schedule';
import { labelOf } from '../keys/principal';
import type { VaultFacts } from '../facts';
import { mayRelinkAtOnce } from './file-copy';

/**
 * Whether the index must catch up with the disk before the command is decided, which takes a pass
 * over the vault. While the index is being built, a command that only prefers it goes on without.
 */
export function indexNeedOf(
  command: Command,
  vault: VaultFacts,
  now: number,
): 'needs' | 'prefers' | undefined {
  switch (command.type) {
    case 'write':
      return mayAffectLinks(command, vault) ? 'needs' : undefined;
    case 'fileCopy':
      return mayRelinkAtOnce(command, vault) ? 'needs' : undefined;
    case 'withdraw':
      return command.paths && relinks(command.id, vault) ? 'needs' : undefined;
    case 'accept':
    case 'split':
      return relinks(command.id, vault) ? 'needs' : undefined;
    case 'reconcile':
    case 'runSchedule': {
      // A pass looks for moved notes. It catches up as it starts, and after waiting for a save.
      const schedule =
        command.type === 'runSchedule' && vault.key(labelOf(command.principal))?.schedule;
      const starts = !command.cursor && (!schedule || isDue(schedule, now));
      return (starts || command.cursor?.waits) && vault.proposals.pending().length > 0
        ? 'prefers'
        : undefined;
    }
    // Files that have moved until now are judged by the key's old rules.
    case 'changeKey':
      return 'prefers';
    case 'createKey':
      return command.rules && 'prefers';
    case 'addGrant':
      return command.create?.rules && 'prefers';
    default:
      return undefined;
  }
}

function mayAffectLinks({ call, amend }: CommandOf<'write'>, vault: VaultFacts): boolean {
  const steps = stepsOf(call);
  if (amend !== undefined && relinks(amend, vault)) return true;
  const isAlone = steps.length === 1 && amend === undefined;
  const { access } = vault;
  return steps.some((step) => {
    switch (step.tool) {
      case 'rename_tag':
      case 'rename_heading':
      case 'rename_property':
      case 'replace_text':
      case 'move_section':
        return true;
      case 'move_note':
        // A lone move that can only be proposed has its links rewritten at the accept.
        return (
          !isAlone || namesFolder(step.path) || access.hidesAny || access.mostWithin('') === 'write'
        );
      case 'delete_note':
        return !isAlone || step.redirectTo !== undefined;
      case 'write_note':
        // A new file can capture links that lead to a namesake.
        return !isAlone && vault.files.note(step.path).kind === 'absent';
      case 'write_attachment':
        return vault.files.note(step.path, { exact: true }).kind === 'absent';
      default:
        return false;
    }
  });
}

function relinks(id: string, vault: VaultFacts): boolean {
  const operation = vault.proposals.summary(id)?.operation;
  if (operation !== 'changeset') return operation === 'move';
  const proposal = vault.proposals.get(id);
  return !!proposal && keysOf(pathMapOf(proposal)).size > 0;
}
