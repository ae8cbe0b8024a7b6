export { likelyMoves, pairByTrait } from './likeness';
export { Overlay, type OverlayFile } from './overlay';
export { textOrTag } from './fingerprints';
