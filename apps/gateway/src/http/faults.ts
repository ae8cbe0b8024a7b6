import { type ArgumentsHost, Catch, type ExceptionFilter, HttpException } from '@nestjs/common';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { type Refused, refuse } from '#proposals';
import { errorCode } from '#vault';
import { StartupFault } from '#vault/settings';
import { HTTP_STATUS } from './statuses';

/** Carries a refusal out of the places that cannot return one: pipes and parsers. */
export class RefusalError extends Error {
  constructor(readonly refused: Refused) {
    super(refused.error.message);
  }
}

@Catch()
export class FaultFilter implements ExceptionFilter {
  catch(fault: unknown, host: ArgumentsHost): void {
    const http = host.switchToHttp();
    sendRefusal(http.getResponse(), refusalFor(fault, http.getRequest()));
  }
}

export function sendRefusal(reply: FastifyReply, refused: Refused): void {
  void reply.code(HTTP_STATUS[refused.error.code]).type('application/json').send(refused);
}

export function refusalFor(fault: unknown, request?: FastifyRequest): Refused {
  if (fault instanceof RefusalError) return fault.refused;
  const status =
    fault instanceof HttpException ? fault.getStatus() : (fault as HttpFault).statusCode;
  const { message } = fault as Error;
  if (status === 413) return refuse('tooLarge', 'The request is larger than the limit of 16 MiB.');
  if (status === 404) {
    const route = `${request?.method} ${request?.url.split('?')[0]}`;
    return refuse('routeNotFound', `There is no route ${route}.`, 'The reference is at /docs.');
  }
  if (status !== undefined && status < 500) return refuse('invalidArguments', message);
  if (fault instanceof StartupFault) return refuse('storageFailed', message);
  if ((fault as NodeJS.ErrnoException).syscall) {
    return refuse('storageFailed', `A file could not be read (${errorCode(fault)}).`, PERMISSIONS);
  }
  console.error(fault);
  return refuse('internal', 'The gateway failed. Its log has the cause.');
}

const PERMISSIONS = "Check the file's permissions and its disk.";

interface HttpFault {
  statusCode?: number;
}
