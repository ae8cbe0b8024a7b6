import {
  type CallHandler,
  type ExecutionContext,
  Injectable,
  type NestInterceptor,
} from '@nestjs/common';
import type { FastifyRequest } from 'fastify';
import { type Observable, tap } from 'rxjs';
import { outcomeOf } from '#proposals';
import { log } from '#service';
import { RefusalError } from '../http/faults';
import { Metrics } from './metrics';

/** Times and logs each request by its route's pattern, since its URL can hold a proposal's id. */
@Injectable()
export class LoggingInterceptor implements NestInterceptor {
  constructor(private readonly metrics: Metrics) {}

  intercept(context: ExecutionContext, next: CallHandler): Observable<unknown> {
    const { method, routeOptions } = context.switchToHttp().getRequest<FastifyRequest>();
    const stopTimer = this.metrics.requests.startTimer();
    const record = (outcome: string): void => {
      const labels = { method, route: routeOptions.url, outcome };
      const ms = Math.round(stopTimer(labels) * 1000);
      log.debug({ ...labels, ms }, 'Answered a request');
    };
    return next.handle().pipe(
      tap({
        next: (answer) => record(outcomeOf(answer)),
        error: (fault) =>
          record(fault instanceof RefusalError ? outcomeOf(fault.refused) : 'fault'),
      }),
    );
  }
}
