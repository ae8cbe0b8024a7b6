export { likelyMoves, pairByTrait } from './likeness';
export { Overlay, type OverlayFile } from './overlay';
export { textOrFingerprint } from './fingerprints';
