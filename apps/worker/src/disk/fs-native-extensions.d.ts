declare module 'fs-native-extensions' {
  export function swapSync(from: string, to: string): void;
  export function tryLock(descriptor: number): boolean;
}
