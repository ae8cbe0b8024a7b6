import { randomUUID } from 'node:crypto';
import {
  type Actor,
  type Key,
  type KeyRule,
  rulesAfter,
  rulesDuring,
  type StateEvent,
  THE_PERSON,
  type TransactionPlan,
} from '#proposals';
import type { Environment } from '../environment';
import type { EventLog } from '../event-log/event-log';
import { type LogEntry, refusalOf } from '../event-log/events';
import type { Projections } from '../projections';

interface Parts extends Environment {
  eventLog: EventLog;
  projections: Projections;
}

/** Keeps the keys' folder rules tied to their folders. */
export class RuleUpkeep {
  constructor(private readonly parts: Parts) {}

  /** The events to project before a transaction that moves or deletes folders. */
  plan({ folders }: TransactionPlan, actor: Actor): StateEvent[] {
    if (!folders) return [];
    const view = this.parts.vault.as(THE_PERSON);
    return this.changeKeys(actor, (key) => rulesDuring(key, folders, view));
  }

  /** Call it after such a transaction, once the index no longer has the old paths. */
  async settle(entry: LogEntry): Promise<void> {
    const { vault, eventLog, projections } = this.parts;
    const planned = entry.events.find((event) => event.type === 'keyChanged');
    if (planned?.type !== 'keyChanged') return;
    const [view, isCommitted] = [vault.as(THE_PERSON), !refusalOf(entry)];
    const events = this.changeKeys(planned.actor, (key) => rulesAfter(key, isCommitted, view));
    eventLog.extend(entry, events);
    await projections.apply(events);
  }

  /** After a remount or a restore has changed all inodes, ties the rules to the new ones. */
  async followRenumbering(): Promise<void> {
    const { vault, eventLog, projections, clock } = this.parts;
    const renumbered = (rule: KeyRule): KeyRule => {
      const found = rule.identity && vault.folders.existing(rule.folder, rule.identity);
      const isNew = found && found.identity.referenceInode !== rule.identity?.referenceInode;
      return isNew ? { ...rule, ...found } : rule;
    };
    const events = this.changeKeys({ kind: 'unknown' }, ({ rules = [] }) => {
      const updated = rules.map(renumbered);
      return updated.some((rule, index) => rule !== rules[index]) ? updated : undefined;
    });
    if (events.length === 0) return;
    const entry = eventLog.begin({ command: randomUUID(), deadline: clock.now() }, {}, events);
    await projections.apply(events);
    eventLog.finish(entry, 'done');
  }

  private changeKeys(actor: Actor, newRules: (key: Key) => KeyRule[] | undefined): StateEvent[] {
    return this.parts.vault.state.keys().flatMap((key) => {
      const rules = newRules(key);
      return rules ? { type: 'keyChanged', key: { ...key, rules }, actor } : [];
    });
  }
}
