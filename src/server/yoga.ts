import type { IncomingMessage, ServerResponse } from 'node:http';
import { GraphQLError, OperationTypeNode } from 'graphql';
import { createYoga, type GraphQLParams, type Plugin } from 'graphql-yoga';
import readBody from 'raw-body';
import { schema } from '../api/schema.ts';
import type { Settings } from '../platform/settings.ts';
import type { Executor } from './executor.ts';
import { LIMITS } from './limits.ts';
import { prepare } from './operations.ts';

interface NodeContext {
  req: IncomingMessage;
  res: ServerResponse;
}

function refusal(status: number, code: string, message: string, headers?: Record<string, string>): GraphQLError {
  return new GraphQLError(message, { extensions: { code, http: { status, headers } } });
}

/** Yoga's own parser has no limit, and its errors quote the body. */
async function readParams(req: IncomingMessage): Promise<GraphQLParams> {
  const body = await readBody(req, { limit: LIMITS.bodyBytes, length: req.headers['content-length'] }).catch(
    (error: readBody.RawBodyError) => {
      req.resume();
      if (error.status !== 413) throw refusal(400, 'BAD_REQUEST', 'The body was cut short.');
      throw refusal(413, 'LIMIT_EXCEEDED', `Over the limit on the body's size, which is ${LIMITS.bodyBytes} bytes.`);
    },
  );
  try {
    const params = JSON.parse(body.toString());
    if (typeof params === 'object' && params !== null) return params;
  } catch {
    // Refused below, like any other body that is not an object.
  }
  throw refusal(400, 'BAD_REQUEST', 'The body must be a JSON object.');
}

function useExecutor(executor: Executor): Plugin<object, NodeContext> {
  return {
    onRequestParse({ request, serverContext: { req }, setRequestParser, endResponse, fetchAPI }) {
      if (request.method !== 'POST') return;
      if (/^application\/(graphql\+)?json\b/i.test(req.headers['content-type'] ?? ''))
        setRequestParser(() => readParams(req));
      else endResponse(new fetchAPI.Response('Send application/json.', { status: 415 }));
    },
    onParams({ setParamsHandler }) {
      setParamsHandler(({ request, params, context }) => {
        const { req, res } = context as unknown as NodeContext;
        if (typeof (params.operationName ?? '') !== 'string') {
          return { errors: [refusal(400, 'BAD_REQUEST', 'operationName must be a string.')] };
        }
        const operation = prepare(params);
        if ('errors' in operation) return operation;
        const kind = operation.definition.operation;
        if (kind === OperationTypeNode.MUTATION && request.method !== 'POST') {
          return { errors: [refusal(405, 'BAD_REQUEST', 'A mutation needs POST.', { allow: 'POST' })] };
        }
        let signal: AbortSignal | undefined;
        if (kind === OperationTypeNode.SUBSCRIPTION) {
          const closing = new AbortController();
          if (res.closed) closing.abort();
          res.once('close', () => closing.abort());
          signal = closing.signal;
        }
        const requestId = String(res.getHeader('x-request-id'));
        return executor.run(operation, {
          authorization: req.headers.authorization,
          address: req.socket.remoteAddress ?? '',
          requestId,
          signal,
        });
      });
    },
  };
}

export function graphqlOverHttp(
  executor: Executor,
  { allowedOrigins }: Settings,
): (req: IncomingMessage, res: ServerResponse) => void {
  return createYoga<NodeContext>({
    schema,
    plugins: [useExecutor(executor)],
    cors: allowedOrigins.length > 0 && { origin: allowedOrigins, credentials: false, exposedHeaders: ['x-request-id'] },
    graphiql: {
      title: 'Chốt',
      subscriptionsProtocol: 'SSE',
      defaultQuery: '# Under Headers: {"Authorization": "Bearer <token>"}\n{ me { name role } }\n',
    },
    // Nine megabytes, so it is read only when somebody opens it.
    renderGraphiQL: async (options) =>
      (await import('@graphql-yoga/render-graphiql')).renderGraphiQL({ ...options, favicon: 'data:,' }),
    parserAndValidationCache: false,
    multipart: false,
    landingPage: false,
    logging: false,
  });
}
