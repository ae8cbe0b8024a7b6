import { Logger } from '@nestjs/common';
import { ClientRedis, type MessageHandler, ServerRedis } from '@nestjs/microservices';
import type { Redis } from 'ioredis';
import { firstValueFrom, timeout } from 'rxjs';
import { nestLogger } from '#service';
import { type Address, RECONNECT_DELAY_MS } from './connection';
import { channelOf } from './contract';

/** A worker that is connected and stays silent for this long is paused or stuck. */
const ANSWER_WITHIN_MS = 2000;

type TransportOptions = ConstructorParameters<typeof ClientRedis>[0];

/** Without `retryAttempts`, Nest's transport gives up for good on the first lost connection. */
function optionsFor(address: Address): TransportOptions {
  return {
    ...address,
    enableReadyCheck: false,
    retryAttempts: Infinity,
    retryDelay: RECONNECT_DELAY_MS,
    // Nest leaves some commands' promises unhandled, so they must wait rather than fail.
    maxRetriesPerRequest: null,
  } as TransportOptions;
}

/** Nest's Redis server, on one vault's channels, and able to start before Redis does. */
export class VaultServer extends ServerRedis {
  constructor(
    address: Address,
    private readonly vaultId: string,
  ) {
    super(optionsFor(address));
  }

  override addHandler(pattern: string, handler: MessageHandler, isEvent?: boolean): void {
    super.addHandler(channelOf(this.vaultId, pattern), handler, isEvent);
  }

  /** The stock method subscribes only if its very first attempt to connect succeeds. */
  override start(callback?: () => void): void {
    const [publisher, subscriber] = this.unwrap<[Redis, Redis]>();
    for (const redis of [publisher, subscriber]) redis.connect().catch(() => {});
    subscriber.once('ready', () => this.bindEvents(subscriber, publisher));
    callback?.();
  }

  /** Messages sent while the connection was down are lost. Call this once listening. */
  onReconnect(listener: () => void): void {
    const [, subscriber] = this.unwrap<[Redis, Redis]>();
    subscriber.on('ready', listener);
  }

  /** `RedisLink` reports an outage once; this would on every attempt. */
  override registerErrorListener(redis: Redis): void {
    redis.on('error', () => {});
  }

  override close(): Promise<void> {
    this.isManuallyClosed = true;
    return disconnect(this.unwrap());
  }
}

/** Nest's Redis client, on one vault's channels. While Redis is down, `send` fails at once. */
export class VaultClient extends ClientRedis {
  constructor(
    address: Address,
    private readonly vaultId: string,
  ) {
    super(optionsFor(address));
    // It connects before the application, which would set this, is made.
    Logger.overrideLogger(nestLogger);
    this.connect().catch(() => {});
  }

  /**
   * Sends an event, now or as soon as Redis is back. `emit` would drop it, although commands can
   * flow again a moment before this connection has come back.
   */
  tell(pattern: string, data: object): void {
    this.dispatchEvent({ pattern, data }).catch(() => {});
  }

  /** The worker's answer; undefined if none comes. */
  ask<Answer>(pattern: string, data: object): Promise<Answer | undefined> {
    const answer = this.send<Answer>(pattern, data).pipe(timeout(ANSWER_WITHIN_MS));
    return firstValueFrom(answer).catch(() => undefined);
  }

  protected override normalizePattern(pattern: string): string {
    return channelOf(this.vaultId, pattern);
  }

  override registerErrorListener(redis: Redis): void {
    redis.on('error', () => {});
  }

  override close(): Promise<void> {
    this.isManuallyClosed = true;
    return disconnect(this.unwrap());
  }
}

/** Nest's own `close` sends QUIT, and waits for ever if Redis is down. */
function disconnect(connections: Redis[]): Promise<void> {
  for (const redis of connections) redis.disconnect();
  return Promise.resolve();
}
