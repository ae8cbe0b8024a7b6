import { Controller } from '@nestjs/common';
import { EventPattern, MessagePattern } from '@nestjs/microservices';
import { REPAIR_INDEX, STATUS, type WorkerStatus } from '#queue';
import { Engine } from './engine';
import { Indexer } from './indexing';

/** Only the worker that holds the lock listens, so a listener here means that one is at work. */
@Controller()
export class StatusController {
  constructor(
    private readonly engine: Engine,
    private readonly indexer: Indexer,
  ) {}

  @MessagePattern(STATUS)
  status(): WorkerStatus {
    return this.engine.status();
  }

  @EventPattern(REPAIR_INDEX)
  repairIndex(): void {
    this.indexer.repair();
  }
}
