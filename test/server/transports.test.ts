import { once } from 'node:events';
import { getIntrospectionQuery } from 'graphql';
import { auditServer } from 'graphql-http';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import WebSocket from 'ws';
import { LIMITS } from '../../src/server/limits.ts';
import { times, useServer } from '../support/server.ts';
import { ORDER, Tablet } from '../support/tablet.ts';

const server = useServer({ CHOT_LOG_LEVEL: 'silent', CHOT_METRICS_PORT: '0' });
const post = (body, headers = {}) =>
  fetch(`${server.url}/graphql`, { method: 'POST', headers: { 'content-type': 'application/json', ...headers }, body });

/** Each resolves with the first result, errors included. */
const TRANSPORTS = {
  HTTP: (tablet, { query, variables, operationName }) => tablet.request(query, variables, operationName),
  async SSE(tablet, params) {
    const response = await post(JSON.stringify(params), {
      accept: 'text/event-stream',
      authorization: `Bearer ${tablet.token}`,
    });
    return JSON.parse(/^data: (.+)$/m.exec(await response.text())[1]);
  },
  WebSocket: (tablet, params) =>
    new Promise((resolve) =>
      tablet.socket.subscribe(params, { next: resolve, error: (errors) => resolve({ errors }), complete() {} }),
    ),
};

describe.each(Object.entries(TRANSPORTS))('over %s', (_, send) => {
  const codeOf = async (tablet, query, variables?) =>
    (await send(tablet, { query, variables })).errors?.[0].extensions.code;

  test('a missing or made-up token is UNAUTHENTICATED', async () => {
    for (const token of [undefined, `chot_${'a'.repeat(43)}`]) {
      const stranger = new Tablet(server.url, token);
      onTestFinished(() => stranger.close());
      expect(await codeOf(stranger, '{ me { id } }')).toBe('UNAUTHENTICATED');
    }
  });

  test('operationName picks the mutation, and an omitted variable stays omitted', async () => {
    const shop = await server.shop();
    const { id } = await shop.draft([], { note: 'giữ nguyên' });
    const query = `mutation Cancel($id: ID!) { cancelOrder(input: { idempotencyKey: "a", orderId: $id }) { order { status } } }
      mutation Note($id: ID!, $note: String) { updateOrder(input: { idempotencyKey: "b", orderId: $id, note: $note }) { order { note status } } }`;
    const run = async (operationName) => (await send(shop, { query, operationName, variables: { id } })).data;
    expect(await run('Note')).toEqual({ updateOrder: { order: { note: 'giữ nguyên', status: 'DRAFT' } } });
    expect(await run('Cancel')).toEqual({ cancelOrder: { order: { status: 'CANCELLED' } } });
    expect(await run(undefined)).toBeUndefined();
  });

  test('an error in the input names the field and quotes no value', async () => {
    const shop = await server.shop();
    const query = 'mutation ($input: StartPaymentInput!) { startPayment(input: $input) { error { code } } }';
    const input = { idempotencyKey: 'k', orderId: 'o', method: 'MOMO', paymentCode: 'MM-secret' };
    const inline = (fields) => ({
      query: `mutation { startPayment(input: { idempotencyKey: "k", orderId: "o", method: MOMO, ${fields} }) { error { code } } }`,
    });
    for (const [params, named] of [
      [{ query, variables: { input: { ...input, amount: '5' } } }, 'input.amount'],
      [{ query, variables: { input: { ...input, method: undefined } } }, '"method"'],
      [{ query, variables: { input: { ...input, paymentCode: ['MM-secret'] } } }, 'input.paymentCode'],
      [{ query, variables: { input: { ...input, colour: 1 } } }, '"colour"'],
      [inline('amount: "MM-secret"'), 'amount'],
      [inline('paymentCode: ["MM-secret"]'), 'paymentCode'],
      [inline('paymentCode "MM-secret"'), 'Syntax Error'],
    ]) {
      const result = await send(shop, params);
      expect(result.errors[0].message).toContain(named);
      expect(JSON.stringify(result)).not.toContain('secret');
    }
  });

  test('an internal error shows only its request id', async () => {
    const shop = await server.shop();
    const broken = vi.spyOn(server.services.load, 'order').mockRejectedValue(new Error('password=hunter2'));
    onTestFinished(() => broken.mockRestore());
    const result = await send(shop, { query: '{ order(id: "x") { id } }' });
    expect(result.errors).toMatchObject([
      { message: 'Unexpected error.', extensions: { requestId: expect.any(String) } },
    ]);
    expect(JSON.stringify(result)).not.toContain('hunter2');
  });

  test('queries past the limits are refused, real ones are not, and the connection lives on', async () => {
    const shop = await server.shop();
    const nested = (open, depth, leaf) =>
      `${open.repeat(depth)}${leaf}${'}'.repeat(depth * (open.split('{').length - 1))}`;
    const doubling = times(
      40,
      (n) => `fragment F${n} on Order { a: mergedInto { ...F${n + 1} } b: mergedInto { ...F${n + 1} } }`,
    ).join(' ');
    for (const query of [
      `{ order(id: "x") { ${nested('mergedInto { ', 25, 'id')} } }`,
      `{ ${nested('tables { openOrders { ', 3, 'id')} }`,
      `{ ${times(1001, (n) => `a${n}: __typename`).join(' ')} }`,
      `{ order(id: "x") { ...F0 } } ${doubling} fragment F40 on Order { id }`,
      `{ me { id } } #${'x'.repeat(LIMITS.queryCharacters)}`,
      nested('{ a ', 3000, ''),
      `{ orders(status: [${'DRAFT '.repeat(LIMITS.queryTokens)}]) { nodes { id } } }`,
    ]) {
      expect(await codeOf(shop, query)).toBe('LIMIT_EXCEEDED');
    }
    expect(await codeOf(shop, '{ me { ...A } } fragment A on Device { ...A }')).toBe('GRAPHQL_VALIDATION_FAILED');
    expect(await codeOf(shop, '{ me {')).toBe('GRAPHQL_PARSE_FAILED');
    const whole = `${ORDER} items { product { name stock { available } modifierGroups { options { id name price } } } }`;
    expect(
      await codeOf(shop, `{ orders { nodes { ...Whole } } } fragment Whole on Order { ${whole} }`),
    ).toBeUndefined();
    expect(await codeOf(shop, getIntrospectionQuery())).toBeUndefined();
  });
});

test('the GraphQL over HTTP audit finds no failure', async () => {
  const results = await auditServer({ url: `${server.url}/graphql` });
  expect(results.length).toBeGreaterThan(50);
  expect(results.filter(({ status }) => status !== 'ok').map(({ name, reason }) => `${name}: ${reason}`)).toEqual([]);
});

test('a body or message past the limit is refused', async () => {
  const large = JSON.stringify({ query: '{ __typename }', variables: { x: 'x'.repeat(LIMITS.bodyBytes) } });
  expect((await post(large)).status).toBe(413);
  const chunked = {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: new Blob([large]).stream(),
    duplex: 'half',
  };
  expect((await fetch(`${server.url}/graphql`, chunked)).status).toBe(413);

  const socket = new WebSocket(`${server.url.replace('http', 'ws')}/graphql`, 'graphql-transport-ws');
  await once(socket, 'open');
  socket.on('error', () => {}).send(large);
  expect((await once(socket, 'close'))[0]).toBe(1009);
});

test('a socket has a limit on its subscriptions, and keeps those that it has', async () => {
  const shop = await server.shop();
  const { id } = await shop.draft();
  const watch = () => shop.watch('subscription ($id: ID!) { orderUpdated(orderId: $id) { version } }', { id });
  const allowed = times(LIMITS.operationsPerSocket, watch);
  await Promise.all(allowed.map(({ until }) => until()));
  await expect(watch().until()).rejects.toMatchObject({ code: 'LIMIT_EXCEEDED' });
  await shop.do('updateOrder', { orderId: id, note: 'x' });
  await allowed.at(-1).until(({ version }) => version === 2);
});

test('another site gets no CORS permission unless it is listed', async () => {
  const allowedBy = async (url, origin) => {
    const response = await fetch(`${url}/graphql`, {
      method: 'OPTIONS',
      headers: { origin, 'access-control-request-method': 'POST' },
    });
    return response.headers.get('access-control-allow-origin');
  };
  expect(await allowedBy(server.url, 'https://app.example')).toBeNull();
  const { url } = await server.spawn({ CHOT_ALLOWED_ORIGINS: 'https://app.example' });
  expect(await allowedBy(url, 'https://app.example')).toBe('https://app.example');
  expect(await allowedBy(url, 'https://other.example')).not.toBe('https://other.example');
});

test('GraphiQL is served whole from this server', async () => {
  const page = await (await fetch(`${server.url}/graphql`, { headers: { accept: 'text/html' } })).text();
  expect(page).toContain('renderYogaGraphiQL');
  expect(page.match(/<(script|link)[^>]+(src|href)="https?:/g)).toBeNull();
});

test('metrics are on their own port, and not on the public one', async () => {
  const shop = await server.shop();
  await shop.connect('VNPAY');
  const { order } = await shop.pay(await shop.checkedOut([50_000]), 'VNPAY');
  await shop.watchOrder(order.id).until();
  const metrics = async () => (await fetch(`${server.metricsUrl}/metrics`)).text();
  await expect.poll(metrics).toMatch(/^chot_subscribers 1$/m);
  for (const line of [
    /^chot_open_payments 1$/m,
    /^chot_oldest_open_payment_seconds (?!0$)\d/m,
    /^chot_open_discrepancies 0$/m,
    /^chot_lock_wait_seconds_count [1-9]/m,
    /^chot_pool_writes_busy \d/m,
  ]) {
    expect(await metrics()).toMatch(line);
  }
  expect((await fetch(`${server.url}/metrics`)).status).toBe(404);
});
