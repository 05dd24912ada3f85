import type { IncomingMessage, ServerResponse } from 'node:http';
import type { ExecutionResult } from 'graphql';
import readBody from 'raw-body';
import { IPN_BYTES_MAX } from '../payments/ipn.ts';
import { providerOf } from '../providers/accounts.ts';
import type { IpnReply } from '../providers/provider.ts';
import type { Executor } from './executor.ts';
import { type Prepared, prepare } from './operations.ts';

const IPN = 'mutation Ipn($input: IpnInput!) { ipn(input: $input) { status contentType body } }';

/** Providers do not speak GraphQL. This passes their request to the `ipn` mutation, and its reply back. */
export async function answerIpn(
  executor: Executor,
  req: IncomingMessage,
  res: ServerResponse,
  path: string,
  query: string,
): Promise<IpnReply> {
  const [, , name = '', accountId = ''] = path.split('/');
  const provider = providerOf(name.toUpperCase());
  if (!provider) return { status: 404, contentType: 'text/plain', body: 'No such provider.' };
  const body = await readBody(req, { limit: IPN_BYTES_MAX }).catch(() => void req.resume());
  if (!body)
    return { status: 413, contentType: 'text/plain', body: `A notification has at most ${IPN_BYTES_MAX} bytes.` };

  const operation = prepare({
    query: IPN,
    variables: { input: { accountId, query, body: body.toString() } },
  }) as Prepared;
  const caller = {
    authorization: null,
    address: req.socket.remoteAddress ?? '',
    requestId: String(res.getHeader('x-request-id')),
    urgent: true,
  };
  const { data, errors } = (await executor.run(operation, caller)) as ExecutionResult<{ ipn: IpnReply }>;
  return data?.ipn ?? provider.answerIpn(errors?.[0]?.extensions.code === 'INVALID_INPUT' ? 'forged' : 'error');
}
