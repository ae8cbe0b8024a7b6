import { Module } from '@nestjs/common';
import { Admission } from './admission';
import { Pacing } from './pacing';
import { RateLimit } from './rate-limit';

/** Keeps one key from using up the gateway: its memory, its event loop or its calls a minute. */
@Module({ providers: [Admission, Pacing, RateLimit], exports: [Pacing, RateLimit] })
export class LoadModule {}
