import { describe, expect, test } from 'vitest';
import * as momo from '../../src/providers/momo/codes.ts';
import * as payos from '../../src/providers/payos/codes.ts';
import * as vnpay from '../../src/providers/vnpay/codes.ts';
import type { Fields } from '../../src/providers/wire/fields.ts';
import * as zalopay from '../../src/providers/zalopay/codes.ts';

/** A test for each class, over its space-separated codes. */
function table(title: string, read: (code: string) => { state: string }, classes: Record<string, string>): void {
  test.each(Object.entries(classes))(`${title}: %s`, (state, codes) => {
    for (const code of codes.split(' ')) expect([code, read(code).state]).toEqual([code, state]);
  });
}

describe('VNPay', () => {
  function reply(code: string): Fields {
    const [vnp_ResponseCode, vnp_TransactionStatus, vnp_TransactionType] = code.split('/');
    return {
      vnp_ResponseCode,
      vnp_TransactionStatus,
      vnp_TransactionType,
      vnp_Amount: '500000',
      vnp_TransactionNo: '7',
    };
  }

  table('IPN', (code) => vnpay.ipnReport(reply(code)), {
    transfer: '00/00',
    failed: '05/02 06/02 09/02 10/02 11/08 12/02 13/02 24/02 24/11 51/02 65/02 75/02 79/02 99/02',
    review: '07/00 07/07 99/04',
    unknown: '00 00/01 00/02 24/00 24/01 42/02',
  });
  table('query', (code) => vnpay.queryReport(reply(code)), {
    paid: '00/00/01 00/00 00/10/01 00/20/01',
    open: '00/01/01',
    failed: '00/02/01 00/08/01 00/11/01',
    review: '00/04/01 00/07/01',
    notFound: '91',
    unknown: '00 00/00/02 00/02/03 00/05/01 00/06/01 00/09/01 02 03 08 94 97 99/02',
  });
  table('refund', (code) => vnpay.refundReport(reply(code), 5_000), {
    refunded: '00/00 00/05 00/06',
    failed: '00/09 02 03 16 91 93 95 97',
    unknown: '00 00/01 08 94 99',
  });

  test.each(['', '0', '500050', '-500000', '5e5'])('an amount of "%s" moves no money', (vnp_Amount) => {
    const fields = { ...reply('00/00'), vnp_Amount };
    for (const report of [vnpay.ipnReport(fields), vnpay.queryReport(fields), vnpay.refundReport(fields, 5_000)]) {
      expect(report.state).toBe('unknown');
    }
  });
});

describe('MoMo', () => {
  const reply = (code: string): Fields => ({ resultCode: Number(code), amount: 5_000, transId: 4_084_757_146 });
  const declines = '98 1001 1002 1003 1004 1005 1006 1007 1017 1026 2019 4001 4002 4100';
  const rejections = '10 11 12 13 20 21 22 45 47';

  table('IPN', (code) => momo.ipnReport(reply(code)), { transfer: '0 9000', failed: declines, unknown: '99 555' });
  table('charge', (code) => momo.chargeReport(reply(code), 5_000), {
    paid: '0 9000',
    failed: `${declines} ${rejections}`,
    unknown: '40 41 42 43 99 555 1000 7000 7002 8000',
  });
  table('query', (code) => momo.queryReport(reply(code), null), {
    paid: '0 9000',
    open: '1000 7000 7002 8000',
    failed: declines,
    notFound: '42',
    unknown: `${rejections} 40 41 43 99 555`,
  });
  table('refund', (code) => momo.refundReport(reply(code), 5_000), {
    refunded: '0',
    failed: `1080 1081 1088 ${rejections}`,
    unknown: '40 41 43 99 7000 7002 9000',
  });

  test('99 is final only when a look-up repeats it', () => {
    expect(momo.queryReport(reply('99'), '1000').state).toBe('unknown');
    expect(momo.queryReport(reply('99'), momo.queryReport(reply('99'), null).code).state).toBe('failed');
  });

  test('only the answer to a charge may leave out the amount', () => {
    expect(momo.chargeReport({ resultCode: 0 }, 5_000)).toMatchObject({ state: 'paid', total: 5_000 });
    expect(momo.queryReport({ resultCode: 0 }, null).state).toBe('unknown');
  });

  test.each([undefined, null, '', false, []])('a resultCode of %j is not zero', (resultCode) => {
    expect(momo.chargeReport({ resultCode }, 5_000).state).toBe('unknown');
  });
});

describe('ZaloPay', () => {
  function reply(code: string): Fields {
    const [return_code, sub_return_code] = code.split('/').map(Number);
    return { return_code, sub_return_code, amount: 5_000, zp_trans_id: 260_105_000_000_389 };
  }
  const retriable = '2/-63 2/-217 2/-332 2/-333 2/-1330 2/-1333 2/-1340 2/-1343';
  const rejections = '2/-401 2/-402 2/-429 -401';

  table('charge', (code) => zalopay.chargeReport(reply(code), 5_000), {
    paid: '1 1/1',
    failed: `2/-54 2/-322 2/-329 ${rejections}`,
    unknown: `3 2 2/-68 2/-500 2/-999 ${retriable}`,
  });
  table('link query', (code) => zalopay.queryReport(reply(code), false), {
    paid: '1/1',
    open: `3 3/-54 2/-322 2/-329 ${retriable}`,
    failed: '2/-54',
    notFound: '2/-101',
    unknown: `2 2/-92 2/-500 2/-999 ${rejections}`,
  });
  table('one-touch query', (code) => zalopay.queryReport(reply(code), true), {
    failed: '2/-322 2/-329',
    open: '2/-63',
  });
  table('refund', (code) => zalopay.refundReport(reply(code)), {
    refunded: '1',
    failed: `2/-13 2/-14 2/-32 2/-101 ${rejections}`,
    unknown: '3 2/-23 2/-500 2/-999',
  });
  table('refund query', (code) => zalopay.refundQueryReport(reply(code)), {
    refunded: '1',
    failed: '2/0 2/-13 2/-14 2/-32',
    notFound: '2/-101',
    unknown: `2 3 3/-1 2/-500 ${rejections}`,
  });

  test('is_processing outranks the codes', () => {
    expect(zalopay.queryReport({ ...reply('2/-54'), is_processing: true }, false).state).toBe('open');
  });
});

describe('payOS', () => {
  table('link', (status) => payos.linkReport({ status, amountPaid: 5_000 }), {
    paid: 'PAID',
    open: 'PENDING PROCESSING UNDERPAID',
    failed: 'CANCELLED EXPIRED FAILED',
    unknown: 'NEW',
  });
  table('link without amountPaid', (status) => payos.linkReport({ status }), { unknown: 'PAID PENDING CANCELLED' });
  table('webhook', (code) => payos.webhookReport({ code, amount: 5_000, reference: 'FT1' }), {
    transfer: '00',
    unknown: '01 0',
  });
  table('webhook currency', (currency) => payos.webhookReport({ code: '00', currency, amount: 5, reference: 'FT1' }), {
    transfer: 'VND',
    unknown: 'USD',
  });
});
