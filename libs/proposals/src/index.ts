export * from './answers';
export * from './limits';
export * from './proposal';
export * from './refusal';
