import { createRequire } from 'node:module';
import { dirname } from 'node:path';

const require = createRequire(import.meta.url);

export const packageRoot: string = dirname(require.resolve('chot/package.json'));
export const packageVersion: string = require('chot/package.json').version;
