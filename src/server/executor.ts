// Runs operations for HTTP, SSE, WebSocket and the IPN shim alike, so that limits and masking cannot differ.
import { randomUUID } from 'node:crypto';
import { createSourceEventStream, type ExecutionResult, type GraphQLError, OperationTypeNode } from 'graphql';
import { Context, type Services, unauthenticated } from '../api/context.ts';
import { schema } from '../api/schema.ts';
import { masked, type Occasion, unavailable } from './errors.ts';
import { LIMITS, limitExceeded } from './limits.ts';
import type { Prepared } from './operations.ts';

export interface Caller {
  authorization: unknown;
  address: string;
  requestId: string;
  /** An IPN is let in however busy the server is. */
  urgent?: boolean;
  /** For SSE, where each subscription is a connection of its own. */
  signal?: AbortSignal;
}

export type Results = AsyncGenerator<ExecutionResult, void>;

export function newRequestId(): string {
  return randomUUID();
}

export class Executor {
  readonly #services: Services;
  readonly #streamsByDevice = new Map<string, Set<(why: GraphQLError) => void>>();
  #inFlight = 0;
  #onIdle: (() => void) | undefined;
  #draining = false;

  constructor(services: Services) {
    this.#services = services;
  }

  /** Never throws: every failure is a result. */
  async run(operation: Prepared, caller: Caller): Promise<ExecutionResult | Results> {
    if (!caller.urgent && (this.#draining || this.#inFlight >= LIMITS.operationsInFlight))
      return { errors: [unavailable(this.#draining ? 'stopping' : 'overloaded')] };
    const { app } = this.#services;
    const occasion = { requestId: caller.requestId, isMutation: false, log: app.log };
    this.#inFlight++;
    try {
      const context = new Context(
        this.#services,
        await app.sessions.authenticate(caller.authorization),
        caller.address,
      );
      const { operation: kind, name } = operation.definition;
      occasion.isMutation = kind === OperationTypeNode.MUTATION;
      app.log.debug({ requestId: caller.requestId, kind, name: name?.value }, 'operation');
      if (kind === OperationTypeNode.SUBSCRIPTION)
        return await this.#subscribe(operation, context, occasion, caller.signal);
      return mask(await operation.compiled.query(undefined, context, operation.variables), occasion);
    } catch (error) {
      return { errors: [masked(error, occasion)] };
    } finally {
      if (--this.#inFlight === 0) this.#onIdle?.();
    }
  }

  /** Refuses new operations, tells SSE clients to reconnect, and resolves when those in flight have finished. */
  async drain(): Promise<void> {
    this.#draining = true;
    for (const streams of this.#streamsByDevice.values()) for (const end of streams) end(unavailable('stopping'));
    if (this.#inFlight === 0) return;
    await new Promise<void>((resolve) => {
      this.#onIdle = resolve;
    });
  }

  async #subscribe(
    { document, definition, compiled, variables }: Prepared,
    context: Context,
    occasion: Occasion,
    signal?: AbortSignal,
  ): Promise<ExecutionResult | Results> {
    const { deviceId } = context.session.by;
    // graphql-jit's own `subscribe` passes the variables in place of the field's arguments.
    const source = await createSourceEventStream({
      schema,
      document,
      contextValue: context,
      variableValues: variables,
      operationName: definition.name?.value,
    });
    if (!(Symbol.asyncIterator in source)) return mask(source, occasion);
    const events = source[Symbol.asyncIterator]();

    let lastWord: GraphQLError | undefined;
    const streams = this.#streamsByDevice.get(deviceId) ?? new Set();
    const end = (why?: GraphQLError): void => {
      lastWord ??= why;
      stopWatching();
      if (streams.delete(end) && streams.size === 0) this.#streamsByDevice.delete(deviceId);
      void events.return?.();
    };
    const stopWatching = context.app.sessions.onRevoked(deviceId, () => end(unauthenticated()));
    if (signal) {
      this.#streamsByDevice.set(deviceId, streams.add(end));
      signal.addEventListener('abort', () => end());
      if (streams.size > LIMITS.streamsPerDevice)
        end(limitExceeded("one device's SSE streams", LIMITS.streamsPerDevice));
      else if (signal.aborted || this.#draining) end(unavailable('stopping'));
    }

    let finished = false;
    const finish = async (): Promise<IteratorResult<ExecutionResult, void>> => {
      finished = true;
      end();
      return { done: true, value: undefined };
    };
    return {
      async next() {
        try {
          const event = finished || lastWord ? undefined : await events.next();
          if (event && !event.done)
            return { value: mask(await compiled.query(event.value, context, variables), occasion) };
        } catch (error) {
          end(masked(error, occasion));
        }
        if (finished || !lastWord) return finish();
        finished = true;
        return { value: { errors: [lastWord] } };
      },
      return: finish,
      throw: finish,
      [Symbol.asyncIterator]() {
        return this;
      },
    } as Results;
  }
}

function mask(result: ExecutionResult, occasion: Occasion): ExecutionResult {
  return result.errors ? { ...result, errors: result.errors.map((error) => masked(error, occasion)) } : result;
}
