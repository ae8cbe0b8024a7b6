import { Module } from '@nestjs/common';
import { APP_GUARD } from '@nestjs/core';
import { AuthGuard } from './auth.guard';
import { RateLimit } from './rate-limit';

@Module({
  providers: [AuthGuard, { provide: APP_GUARD, useExisting: AuthGuard }, RateLimit],
  exports: [RateLimit],
})
export class AuthModule {}
