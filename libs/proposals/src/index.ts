export * from './answers';
export * from './commands';
export { decide } from './decide/decide';
export * from './decide/facts';
export { draftNote } from './draft/calls';
export type { Draft } from './draft/draft';
export { draftOf, explainedByDraft } from './draft/pending';
export * from './events';
export * from './key';
export * from './limits';
export * from './not-found';
export * from './note-state';
export * from './parse-proposal';
export * from './principal';
export * from './proposal';
export * from './refusal';
export * from './review';
export * from './schedule';
export {
  inspect,
  type Inspection,
  type Inspector,
  inspectorOf,
  outsideRedirectsOf,
  staleRefusal,
} from './staleness';
