import { applyDecorators, Controller, HttpCode } from '@nestjs/common';
import { ApiBearerAuth, ApiOperation, ApiResponse, ApiTags } from '@nestjs/swagger';

/** A controller under `/v1/admin`, which the gate opens to the admin token alone. */
export function AdminController(tag: string, path = ''): ClassDecorator {
  return applyDecorators(Controller(`v1/admin/${path}`), ApiTags(tag), ApiBearerAuth());
}

/** What a route does and answers, for the API reference, and its status on success. */
export function Does(summary: string, answer: string, status = 200): MethodDecorator {
  return applyDecorators(
    ApiOperation({ summary }),
    ApiResponse({ status, description: answer }),
    HttpCode(status),
  );
}
