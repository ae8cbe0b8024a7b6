import { Module } from '@nestjs/common';
import { LoadModule } from '../load/load.module';
import { McpController } from './mcp.controller';
import { ToolCalls } from './tool-calls';
import { ToolsController } from './tools.controller';

@Module({
  imports: [LoadModule],
  controllers: [McpController, ToolsController],
  providers: [ToolCalls],
})
export class ToolsModule {}
