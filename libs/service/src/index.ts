export * from './event-loop';
export * from './log';
export * from './run-service';
