import { type DynamicModule, Module } from '@nestjs/common';
import { StatusController } from './status.controller';

@Module({ controllers: [StatusController] })
export class WorkerModule {
  /** Nest gets the parts ready made, since recovery has run on them before it starts. */
  static with(...parts: object[]): DynamicModule {
    const providers = parts.map((part) => ({ provide: part.constructor, useValue: part }));
    return { module: WorkerModule, providers };
  }
}
