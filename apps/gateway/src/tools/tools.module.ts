import { Module } from '@nestjs/common';
import { AuthModule } from '../auth/auth.module';
import { McpController } from './mcp.controller';
import { ToolCalls } from './tool-calls';
import { ToolsController } from './tools.controller';

@Module({
  imports: [AuthModule],
  controllers: [McpController, ToolsController],
  providers: [ToolCalls],
})
export class ToolsModule {}
