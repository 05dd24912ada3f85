import type { IncomingMessage, ServerResponse } from 'node:http';
import { type Customer, CustomerError } from './customer.ts';
import type { Fault, Faults } from './faults.ts';
import { type Notifier, truthOf } from './notifier.ts';
import { buttons, errorPage, listPage, paymentPage } from './pages.ts';
import type { Answer, ApiRequest, Exchange, Json, World } from './protocols/protocol.ts';
import { protocols } from './protocols/registry.ts';
import { parseJson } from './protocols/values.ts';

const bodyBytesMax = 64 * 1024;

export interface Services {
  world: World;
  faults: Faults;
  notifier: Notifier;
  customer: Customer;
}

/** Serves one request: a merchant's call if some provider knows the address, and otherwise a page. */
export async function serve(services: Services, request: IncomingMessage, response: ServerResponse): Promise<void> {
  try {
    const body = await readBody(request);
    if (body === null) return sendPage(response, 413, errorPage('Yêu cầu quá lớn · Request too large'));
    const url = new URL(`http://simulator${request.url}`);
    const call: ApiRequest = { method: request.method ?? 'GET', path: url.pathname, headers: request.headers, body };
    for (const protocol of Object.values(protocols)) {
      const received = await protocol.receive(call, services.world);
      if (received) return 'perform' in received ? await play(services, received, response) : send(response, received);
    }
    await browse(services, call, url.href, response);
  } catch (error) {
    const status = error instanceof CustomerError ? 400 : 500;
    sendPage(response, status, errorPage(error instanceof Error ? error.message : 'Lỗi · Error'));
  }
}

/** JSON or a form, since ZaloPay takes either. Null if it is too long. */
async function readBody(request: IncomingMessage): Promise<Json | null> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of request as AsyncIterable<Buffer>) {
    bytes += chunk.length;
    if (bytes <= bodyBytesMax) chunks.push(chunk);
  }
  if (bytes > bodyBytesMax) return null;
  const source = Buffer.concat(chunks).toString();
  const isForm = request.headers['content-type']?.startsWith('application/x-www-form-urlencoded');
  const parsed = isForm ? Object.fromEntries(new URLSearchParams(source)) : parseJson(source);
  return parsed instanceof Object ? (parsed as Json) : {};
}

/** The effect comes first and stands, whatever then happens to the answer. */
async function play({ faults, notifier }: Services, exchange: Exchange, response: ServerResponse): Promise<void> {
  const fault = await faults.fateOf(exchange.merchant, exchange.operation, exchange.txnRef, exchange.walletCode);
  const answer = fault.effect === 'lost' ? null : exchange.perform(fault.effect !== 'decline');
  if (answer?.notify) void notifier.announce(answer.notify, fault.ipn);
  respond(response, answer, fault.answer ?? 'normal');
}

function respond(response: ServerResponse, answer: Answer | null, fate: NonNullable<Fault['answer']>): void {
  if (fate === 'hang' || response.destroyed) return;
  if (typeof fate === 'object') {
    const timer = setTimeout(() => respond(response, answer, 'normal'), fate.delayMs);
    response.once('close', () => clearTimeout(timer));
  } else if (fate === 'error') {
    response.writeHead(502, { 'content-type': 'text/html' }).end('<h1>502 Bad Gateway</h1>');
  } else if (fate === 'garbage') {
    response.writeHead(200, { 'content-type': 'application/json' }).end('{"code":"00","resultCode":0,"retu');
  } else if (fate === 'drop' || answer === null) {
    response.destroy();
  } else {
    send(response, answer);
  }
}

async function browse(
  { world, customer }: Services,
  { method, path, body }: ApiRequest,
  address: string,
  response: ServerResponse,
): Promise<void> {
  if (path === '/') return sendPage(response, 200, listPage(world.books.transactions));
  const transaction = customer.visit(address);
  const button = method === 'POST' ? buttons.get(String(body.action)) : undefined;
  if (!button) return sendPage(response, 200, paymentPage(transaction));

  await button.press(customer, address, body.amount === undefined ? undefined : Number(body.amount));
  const back = new URL(transaction.order.returnUrl ?? world.pageUrl(transaction));
  const claim = { ...truthOf(transaction), success: transaction.state === 'paid' };
  for (const [name, value] of protocols[transaction.merchant.provider].returnQuery(transaction, claim)) {
    back.searchParams.append(name, value);
  }
  response.writeHead(303, { location: back.href }).end();
}

function send(response: ServerResponse, { status, json }: Answer): void {
  response.writeHead(status, { 'content-type': 'application/json; charset=utf-8' }).end(JSON.stringify(json));
}

function sendPage(response: ServerResponse, status: number, page: string): void {
  response.writeHead(status, {
    'content-type': 'text/html; charset=utf-8',
    'content-security-policy': "default-src 'none'; style-src 'unsafe-inline'; img-src data:",
    'cache-control': 'no-store',
  });
  response.end(page);
}
