import { Module } from '@nestjs/common';
import { EmbedsController } from './embeds.controller';
import { EventsController } from './events.controller';
import { KeysController } from './keys.controller';
import { LocksController } from './locks.controller';
import { ProposalsController } from './proposals.controller';
import { ServerController } from './server.controller';

@Module({
  controllers: [
    ProposalsController,
    KeysController,
    LocksController,
    EmbedsController,
    EventsController,
    ServerController,
  ],
})
export class AdminModule {}
