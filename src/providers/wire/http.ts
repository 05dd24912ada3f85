import type { Merchant } from '../provider.ts';
import { type Fields, parseFields } from './fields.ts';

/** The longest real reply, a payOS link with its transfers, is a few kilobytes. */
const replyBytesMax = 256 * 1024;

export interface Endpoint {
  production: string;
  /** Null where the provider has no sandbox. */
  sandbox: string | null;
}

export interface Call {
  /** Sent as JSON by POST. Without one, the call is a GET. */
  body?: Fields;
  headers?: Record<string, string>;
}

export type Reply = { fields: Fields } | { fields: null; code: string };

/** The only place that chooses a host. Null means that this merchant has nowhere to call. */
export function addressOf(merchant: Merchant<unknown>, endpoint: Endpoint): string | null {
  if (!merchant.sandbox) return endpoint.production;
  if (merchant.baseUrl === null) return endpoint.sandbox;
  if (!isWebAddress(merchant.baseUrl)) return null;
  const base = new URL(merchant.baseUrl);
  if (isProductionHost(base.hostname.replace(/\.$/, ''), endpoint)) return null;
  return base.origin + new URL(endpoint.sandbox ?? endpoint.production).pathname;
}

/** Any host in the production domain other than the sandbox's, since a provider can have several. */
function isProductionHost(hostname: string, endpoint: Endpoint): boolean {
  const domain = new URL(endpoint.production).hostname.replace(/^[^.]+/, '');
  return hostname.endsWith(domain) && (endpoint.sandbox === null || hostname !== new URL(endpoint.sandbox).hostname);
}

export function isWebAddress(value: unknown): value is string {
  return typeof value === 'string' && /^https?:\/\//i.test(value) && URL.canParse(value);
}

/** Makes one call and never repeats it. A 4xx is read like a 2xx, because MoMo sends its refusals that way. */
export async function callProvider(merchant: Merchant<unknown>, endpoint: Endpoint, call: Call): Promise<Reply> {
  const address = addressOf(merchant, endpoint);
  if (address === null) return { fields: null, code: 'no-address' };

  const connection = new AbortController();
  const timer = setTimeout(() => connection.abort(), merchant.timeoutMs);
  try {
    const response = await fetch(address, {
      method: call.body ? 'POST' : 'GET',
      headers: { 'content-type': 'application/json', ...call.headers },
      body: call.body && JSON.stringify(call.body),
      redirect: 'manual',
      signal: connection.signal,
    });
    if (!response.ok && (response.status < 400 || response.status >= 500)) {
      await response.body?.cancel();
      return { fields: null, code: `http-${response.status}` };
    }
    const fields = await readFields(response);
    return fields ? { fields } : { fields: null, code: response.ok ? 'unreadable' : `http-${response.status}` };
  } catch {
    // The error is dropped on purpose: it can quote the request's headers.
    return { fields: null, code: connection.signal.aborted ? 'timeout' : 'connection' };
  } finally {
    clearTimeout(timer);
  }
}

async function readFields(response: Response): Promise<Fields | null> {
  const chunks: Uint8Array[] = [];
  let bytes = 0;
  for await (const chunk of response.body ?? []) {
    bytes += chunk.length;
    if (bytes > replyBytesMax) return null;
    chunks.push(chunk);
  }
  return parseFields(new TextDecoder().decode(Buffer.concat(chunks)));
}
