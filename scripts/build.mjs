import { build } from './checkout.mjs';

await build();
