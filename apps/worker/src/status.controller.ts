import { Controller } from '@nestjs/common';
import { EventPattern, MessagePattern, Payload } from '@nestjs/microservices';
import { REPAIR_INDEX, STATUS, type WorkerStatus } from '#queue';
import { Vault } from '#vault';
import { Engine } from './engine';
import { Indexer } from './indexing';
import { Consumer } from './queue/consumer';

/** Only the worker that holds the lock listens, so a listener here means that one is at work. */
@Controller()
export class StatusController {
  constructor(
    private readonly vault: Vault,
    private readonly engine: Engine,
    private readonly indexer: Indexer,
    private readonly consumer: Consumer,
  ) {}

  @MessagePattern(STATUS)
  status(@Payload() asker: { vault: string }): WorkerStatus {
    const { serving, problems, ...status } = this.engine.status();
    const mismatch = this.vault.mismatch(asker.vault)?.error.message;
    return {
      ...status,
      serving: serving && this.consumer.isTaking() && !mismatch,
      problems: mismatch ? [mismatch] : problems,
    };
  }

  @EventPattern(REPAIR_INDEX)
  repairIndex(): void {
    this.indexer.repair();
  }
}
