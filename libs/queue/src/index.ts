export * from './connection';
export * from './contract';
export * from './transport';
