import type { ServerResponse } from 'node:http';
import { Get, Res } from '@nestjs/common';
import { EventPattern, Payload } from '@nestjs/microservices';
import type { FastifyReply } from 'fastify';
import type { Announcement } from '#proposals';
import { ANNOUNCEMENTS } from '#queue';
import { Vault } from '#vault';
import { AdminController, AdminEndpoint } from './endpoint';

/** Proxies close a connection that stays silent. */
const HEARTBEAT_MS = 15_000;
/** A client this far behind is cut off, and refetches when it reconnects. */
const BACKLOG_BYTES = 4 * 1024 * 1024;

/** Passes the worker's announcements on as server-sent events. */
@AdminController('Events', 'events')
export class EventsController {
  private readonly streams = new Map<ServerResponse, NodeJS.Timeout>();

  constructor(private readonly vault: Vault) {}

  @Get()
  @AdminEndpoint(
    'Follow changes',
    'Server-sent events: proposalFiled, proposalResolved, noteChanged',
  )
  follow(@Res() reply: FastifyReply): void {
    const stream = reply.hijack().raw;
    stream.writeHead(200, {
      'content-type': 'text/event-stream',
      'cache-control': 'no-store',
      'x-accel-buffering': 'no',
    });
    if (reply.request.method === 'HEAD') return void stream.end();
    stream.write(': connected\n\n');
    const heartbeat = setInterval(() => stream.write(': alive\n\n'), HEARTBEAT_MS);
    this.streams.set(stream, heartbeat);
    stream.on('close', () => this.forget(stream));
  }

  @EventPattern(ANNOUNCEMENTS)
  forward(@Payload() announcements: Announcement[]): void {
    for (const announcement of announcements) {
      if ('id' in announcement) this.vault.proposals.notice(announcement.id);
    }
    if (this.streams.size === 0) return;
    const frames = announcements
      .map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`)
      .join('');
    for (const stream of this.streams.keys()) {
      if (stream.writableLength > BACKLOG_BYTES) stream.destroy();
      else stream.write(frames);
    }
  }

  /** Ends every stream, after events may have been missed: a client refetches as it reconnects. */
  endStreams(): void {
    for (const stream of this.streams.keys()) this.forget(stream.end());
  }

  /** A slow client's stream closes long after its end, and a write in between would throw. */
  private forget(stream: ServerResponse): void {
    clearInterval(this.streams.get(stream));
    this.streams.delete(stream);
  }
}
