// What clients are told of errors, over every transport.
import { GraphQLError, TokenKind } from 'graphql';
import { Refusal } from '../model/refusal.ts';
import { isContention, isUnavailable } from '../platform/database-errors.ts';
import type { Log } from '../platform/log.ts';
import { OutcomeUnknown } from '../write/command.ts';

export function unavailable(why: 'stopping' | 'overloaded'): GraphQLError {
  return new GraphQLError(`The server is ${why}. Nothing was done. Send the same request again.`, {
    extensions: { code: 'BUSY', http: { status: 503, headers: { 'retry-after': '1' } } },
  });
}

/** graphql quotes the values that it refuses, and those can be wallet codes or PINs. The path and the reason stay. */
function withoutValues(error: GraphQLError): string {
  const reason = (text: string): string =>
    text
      .replace(/(cannot represent [^:]*): .*/s, '$1.')
      .replace(/, found .*?(; |\.$)/s, '$1')
      .replace(/(Unexpected|found) (String|BlockString|Int|Float) ".*/s, '$1 $2.')
      .replace(/\d{12,}/g, '…');
  const [, variable] = /^(Variable "\$\w+") got invalid value /.exec(error.message) ?? [];
  if (variable) {
    const cause = error.originalError?.message ?? '';
    const [, path] = / at ("[^"]+"); $/.exec(error.message.slice(0, error.message.length - cause.length)) ?? [];
    return `${variable} is invalid${path ? ` at ${path}` : ''}: ${reason(cause)}`;
  }
  // A literal's error does not say whose value it is. In `amount: "5"`, that is two tokens back.
  const [node] = error.nodes ?? [];
  const colon = node?.kind.endsWith('Value') ? node.loc?.startToken.prev : undefined;
  return (colon?.kind === TokenKind.COLON ? `${colon.prev?.value}: ` : '') + reason(error.message);
}

/** A request that never ran. */
export function badRequest(error: GraphQLError, code: string): GraphQLError {
  const { source, positions } = error;
  const extensions = { code, ...error.extensions, http: { status: 400, spec: true } };
  return new GraphQLError(withoutValues(error), { source, positions, extensions });
}

export interface Occasion {
  requestId: string;
  isMutation: boolean;
  log: Log;
}

/** Lets through what was meant for the client. Anything else is logged, and only its request id is shown. */
export function masked(thrown: unknown, { requestId, isMutation, log }: Occasion): GraphQLError {
  const { path, originalError = thrown } = thrown as Partial<GraphQLError>;
  const told = (message: string, extensions: Record<string, unknown>): GraphQLError =>
    new GraphQLError(message, { path, extensions });
  if (originalError instanceof GraphQLError) return told(originalError.message, originalError.extensions);
  if (originalError instanceof Refusal) return told(originalError.message, { code: originalError.code });

  const transient = isUnavailable(originalError) || isContention(originalError);
  const unknown = originalError instanceof OutcomeUnknown || (transient && isMutation);
  log[transient || unknown ? 'warn' : 'error']({ err: originalError, requestId, path }, 'a request failed');
  if (unknown)
    return told('This may or may not have been done. Send the same request again.', {
      code: 'OUTCOME_UNKNOWN',
      requestId,
    });
  if (transient)
    return told('The database is not available. Send the same request again.', { code: 'BUSY', requestId });
  return told('Unexpected error.', { code: 'INTERNAL_SERVER_ERROR', requestId });
}
