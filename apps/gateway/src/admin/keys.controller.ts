import { Body, Delete, Get, Param, Post, Put } from '@nestjs/common';
import {
  describeSchedule,
  isRefused,
  type IssuedKey,
  KEY_MODES,
  type KeyList,
  type KeyMode,
  type Refused,
  type ScheduleAnswer,
  THE_PERSON,
} from '#proposals';
import { Vault } from '#vault';
import { OneOf, Text } from '../arguments/fields';
import { LABEL_FORMAT } from '../arguments/formats';
import { newToken } from '../auth/tokens';
import { Commands } from '../commands/commands';
import { ReconcileArguments } from '../tools/own-proposals';
import { NoArguments } from '../tools/shared-arguments';
import { AdminController, AdminEndpoint } from './endpoint';

const SHORT = { optional: true, max: 200 };

class KeyLabel {
  @Text("The key's label, which owns its proposals.", { format: LABEL_FORMAT })
  label!: string;
}

class NewKeyBody extends KeyLabel {
  @OneOf('"propose" if left out.', KEY_MODES)
  mode?: KeyMode;
}

class ScheduleBody extends ReconcileArguments {
  @Text('An interval, such as "30m" or "4h".', SHORT)
  every?: string;

  @Text('A cron expression, instead of every.', SHORT)
  cron?: string;

  @Text('The time zone of cron, such as "Europe/Lisbon"; UTC if left out.', SHORT)
  timezone?: string;
}

@AdminController('Keys', 'keys')
export class KeysController {
  constructor(
    private readonly vault: Vault,
    private readonly commands: Commands,
  ) {}

  @Post()
  @AdminEndpoint('Create a key', 'label, mode, and the token, which is shown only this once', 201)
  async create(@Body() { label, mode = 'propose' }: NewKeyBody): Promise<IssuedKey | Refused> {
    const { token, hash } = newToken();
    const key = await this.commands.send(THE_PERSON, { type: 'createKey', label, mode, hash });
    return isRefused(key) ? key : { ...key, token };
  }

  @Get()
  @AdminEndpoint('List the keys', 'keys: label, mode, createdAt, schedule')
  list(): KeyList {
    return {
      keys: this.vault.state.keys().map(({ label, mode, createdAt, schedule }) => ({
        label,
        mode,
        createdAt,
        schedule: schedule ? describeSchedule(schedule, Date.now()) : null,
      })),
    };
  }

  @Post(':label/rotate')
  @AdminEndpoint('Give a key a new token; it keeps its proposals', 'label, mode, token')
  async rotate(
    @Param() { label }: KeyLabel,
    @Body() body: NoArguments,
  ): Promise<IssuedKey | Refused> {
    const { token, hash } = newToken();
    const key = await this.commands.send(THE_PERSON, { type: 'rotateKey', label, hash, ...body });
    return isRefused(key) ? key : { ...key, token };
  }

  @Delete(':label')
  @AdminEndpoint('Revoke a key; its proposals stay', 'label, status')
  revoke(@Param() { label }: KeyLabel): Promise<object> {
    return this.commands.send(THE_PERSON, { type: 'revokeKey', label });
  }

  @Put(':label/schedule')
  @AdminEndpoint("Reconcile an agent's proposals on a schedule", 'The schedule, with nextRunAt')
  setSchedule(
    @Param() { label }: KeyLabel,
    @Body() body: ScheduleBody,
  ): Promise<ScheduleAnswer | Refused> {
    return this.commands.send(THE_PERSON, { type: 'setSchedule', label, ...body });
  }

  @Delete(':label/schedule')
  @AdminEndpoint('End a schedule', 'label, schedule: null')
  removeSchedule(@Param() { label }: KeyLabel): Promise<object> {
    return this.commands.send(THE_PERSON, { type: 'removeSchedule', label });
  }
}
