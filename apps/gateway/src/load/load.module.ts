import { Module } from '@nestjs/common';
import { Admission } from './admission';
import { Pacing } from './pacing';
import { RateLimit } from './rate-limit';
import { SideThread } from './side-thread';

/** Keeps one key from using up the gateway: its memory, its event loop or its calls a minute. */
@Module({
  providers: [Admission, Pacing, RateLimit, SideThread],
  exports: [Pacing, RateLimit, SideThread],
})
export class LoadModule {}
