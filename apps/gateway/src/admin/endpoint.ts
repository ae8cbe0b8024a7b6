import { applyDecorators, Controller, HttpCode } from '@nestjs/common';
import { ApiBearerAuth, ApiOperation, ApiResponse, ApiTags } from '@nestjs/swagger';
import { Allow } from '../auth/auth.guard';

export function AdminController(tag: string, path = ''): ClassDecorator {
  return applyDecorators(Controller(`v1/admin/${path}`), ApiTags(tag), ApiBearerAuth());
}

/** A route for the person alone: what it does, what it answers, and its status on success. */
export function AdminEndpoint(summary: string, answer: string, status = 200): MethodDecorator {
  return applyDecorators(
    Allow('person'),
    ApiOperation({ summary }),
    ApiResponse({ status, description: answer }),
    HttpCode(status),
  );
}
