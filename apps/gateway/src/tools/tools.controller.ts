import { Body, Controller, HttpCode, Param, Post } from '@nestjs/common';
import { ApiExcludeController } from '@nestjs/swagger';
import { type Agent, Allow, Caller } from '../auth/auth.guard';
import { ToolCalls } from './tool-calls';

/** The API reference lists each tool as a route of its own instead. */
@ApiExcludeController()
@Controller('v1/tools')
export class ToolsController {
  constructor(private readonly calls: ToolCalls) {}

  @Post(':name')
  @Allow('agent')
  @HttpCode(200)
  call(
    @Caller() agent: Agent,
    @Param('name') name: string,
    @Body() body: unknown,
  ): Promise<object> {
    return this.calls.call(agent, name, body);
  }
}
