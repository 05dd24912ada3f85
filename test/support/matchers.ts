import { expect } from 'vitest';

expect.extend({
  toBeRefused(payload, code, field) {
    const { error } = payload;
    return {
      pass: error?.code === code && (field === undefined || error.field?.join('.') === field),
      message: () => `expected ${code}${field ? ` at ${field}` : ''}, and got ${JSON.stringify(error)}`,
    };
  },
});
