export * from './keys/access';
export * from './answers';
export * from './commands';
export * from './copy';
export type * from './copy-contract';
export { usableKey } from './keys/authorize';
export { decide } from './decide/decide';
export * from './facts';
export { indexNeedOf } from './decide/index-need';
export { previewReconcile } from './decide/reconcile';
export { draftNote } from './draft/notes';
export type { Draft } from './draft/draft';
export { draftOf, explainedByDraft } from './draft/pending';
export { asSeenWith } from './effects';
export * from './events';
export * from './forbidden';
export * from './keys/key';
export * from './keys/ability';
export * from './limits';
export * from './not-found';
export * from './note-state';
export * from './keys/grant';
export * from './keys/principal';
export * from './proposal';
export * from './refusal';
export * from './review';
export * from './keys/rule-moves';
export * from './keys/schedule';
export * from './stored-proposal';
export * from './staleness';
export {
  type Applied,
  type AppliedFile,
  MAX_RECEIPT_BYTES,
  sealReceipt,
  versionOf,
} from './undo/receipt';
export { partVersion } from './version';
export * from './work';
