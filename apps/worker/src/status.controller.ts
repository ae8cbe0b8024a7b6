import { Controller } from '@nestjs/common';
import { EventPattern, MessagePattern } from '@nestjs/microservices';
import { REPAIR_INDEX, STATUS, type WorkerStatus } from '#queue';
import { Engine } from './engine';
import { Indexer } from './indexing';
import { Consumer } from './queue/consumer';

/** Only the worker that holds the lock listens, so a listener here means that one is at work. */
@Controller()
export class StatusController {
  constructor(
    private readonly engine: Engine,
    private readonly indexer: Indexer,
    private readonly consumer: Consumer,
  ) {}

  @MessagePattern(STATUS)
  status(): WorkerStatus {
    const status = this.engine.status();
    return { ...status, serving: status.serving && this.consumer.isTaking() };
  }

  @EventPattern(REPAIR_INDEX)
  repairIndex(): void {
    this.indexer.repair();
  }
}
