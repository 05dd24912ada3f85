import { existsSync } from 'node:fs';
import type { IncomingMessage, RequestListener, ServerResponse } from 'node:http';
import { join } from 'node:path';
import sirv from 'sirv';
import type { Services } from '../api/context.ts';
import { promptly } from '../platform/deadline.ts';
import { packageRoot } from '../platform/package.ts';
import { type Executor, newRequestId } from './executor.ts';
import { answerIpn } from './ipn-shim.ts';
import { returnPage } from './return-page.ts';
import { graphqlOverHttp } from './yoga.ts';

const TILL = join(packageRoot, 'dist', 'web');
const PAGE_HEADERS = {
  'content-security-policy':
    "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; frame-ancestors 'none'",
  'x-content-type-options': 'nosniff',
  'referrer-policy': 'no-referrer',
};

function send(
  res: ServerResponse,
  status: number,
  body: string,
  contentType: string | null = 'text/plain; charset=utf-8',
): void {
  res
    .writeHead(status, {
      ...PAGE_HEADERS,
      'cache-control': 'no-store',
      ...(contentType && { 'content-type': contentType }),
    })
    .end(body);
}

function serveTill(): RequestListener {
  const missing: RequestListener = (_, res) => send(res, 404, 'Not found.');
  if (!existsSync(TILL)) return missing;
  return sirv(TILL, {
    etag: true,
    onNoMatch: missing,
    setHeaders(res, path) {
      res.setHeaders(new Map(Object.entries(PAGE_HEADERS)));
      res.setHeader('cache-control', path.startsWith('/assets/') ? 'public, max-age=31536000, immutable' : 'no-cache');
    },
  });
}

export function routes(services: Services, executor: Executor): RequestListener {
  const { app, db } = services;
  const graphql = graphqlOverHttp(executor, app.settings);
  const till = serveTill();

  async function other(req: IncomingMessage, res: ServerResponse, path: string, query: string): Promise<void> {
    if (path.startsWith('/ipn/')) {
      const { status, body, contentType } = await answerIpn(executor, req, res, path, query);
      return send(res, status, body, contentType);
    }
    if (path.startsWith('/return/')) {
      const page = await returnPage(db, path.slice('/return/'.length));
      return page ? send(res, 200, page, 'text/html; charset=utf-8') : send(res, 404, 'No such payment.');
    }
    if (path === '/readyz') await promptly(app.db.$queryRaw`SELECT 1`);
    return path === '/healthz' || path === '/readyz' ? send(res, 200, 'ok') : till(req, res);
  }

  return (req, res) => {
    const offered = req.headers['x-request-id'];
    const requestId = typeof offered === 'string' && /^[\w.:-]{1,100}$/.test(offered) ? offered : newRequestId();
    res.setHeader('x-request-id', requestId);
    const url = req.url ?? '/';
    const [path = ''] = url.split('?', 1);
    if (path === '/graphql') return graphql(req, res);
    other(req, res, path, url.slice(path.length + 1)).catch((err) => {
      app.log.warn({ err, requestId }, 'a request failed');
      send(res, 503, 'Not available. Try again.');
    });
  };
}
