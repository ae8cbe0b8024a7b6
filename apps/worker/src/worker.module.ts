import { type DynamicModule, Module } from '@nestjs/common';
import { Engine } from './engine';
import { Indexer } from './indexing';
import { Consumer } from './queue/consumer';
import { StatusController } from './status.controller';

@Module({ controllers: [StatusController] })
export class WorkerModule {
  static with(engine: Engine, indexer: Indexer, consumer: Consumer): DynamicModule {
    return {
      module: WorkerModule,
      providers: [
        { provide: Engine, useValue: engine },
        { provide: Indexer, useValue: indexer },
        { provide: Consumer, useValue: consumer },
      ],
    };
  }
}
