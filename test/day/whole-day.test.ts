import { expect, onTestFinished, test, vi } from 'vitest';
import { chot, chotJson } from '../support/process.ts';
import { times, useServer } from '../support/server.ts';
import { WALLET_CODE } from '../support/shop.ts';

const server = useServer();

const REPORT = `orders cancelledOrders subtotal discounts total net vatTotal refunds fees cashOverShort
  takings { method tender received refunded fees } vat { percent net vat refundedNet refundedVat }
  products { name quantity total } hours { hour orders total } days { day orders total }`;

test('a shift is opened and closed once, and its drawer has only the cash taken while it was open', async () => {
  const shop = await server.shop({ cashRounding: 1000 });
  const sell = async (price) => shop.pay(await shop.checkedOut([price]));
  await sell(7000);
  expect(await shop.try('moveCash', { direction: 'IN', amount: 1, reason: 'Lẻ' })).toBeRefused('WRONG_STATE');
  const openings = await Promise.all(times(3, () => shop.try('openShift', { openingFloat: 100_000 })));
  expect(openings.map(({ error }) => error?.code ?? 'open').sort()).toEqual(['WRONG_STATE', 'WRONG_STATE', 'open']);
  const { id: shiftId } = await shop.query('{ currentShift { id } }');
  await sell(31_802);
  const { shift } = await shop.do('closeShift', { shiftId, counted: 133_000 });
  expect(shift).toMatchObject({ difference: 1000, drawer: { payments: 32_000, expected: 132_000 } });
  expect(await shop.try('closeShift', { shiftId, counted: 0 })).toBeRefused('WRONG_STATE');
  expect(await shop.query('{ currentShift { id } }')).toBeNull();
});

test('cash that races the closing of a shift is either in its count or outside the shift', async () => {
  const shop = await server.shop();
  const { shift } = await shop.do('openShift', { openingFloat: 0 });
  const orders = await Promise.all(times(12, () => shop.checkedOut([1000])));
  const paying = orders.map((order) => shop.pay(order));
  await Promise.all([...paying, shop.do('closeShift', { shiftId: shift.id, counted: 0 })]);
  const [{ difference, drawer }] = (await shop.query('{ shifts { nodes { difference drawer { expected } } } }')).nodes;
  expect(difference + drawer.expected).toBe(0);
});

test("a pre-bill becomes a receipt, on which people's text stays text", async () => {
  const shop = await server.shop({ address: '1 Lê Lợi', taxCode: '0312345678', receiptFooter: '</p><h1>Cảm ơn' });
  const product = await shop.product({ name: '<script>Phở & bò</script>', price: 35_000, vatPercent: 8 });
  const tableId = (await shop.do('saveTable', { name: '5' })).table.id;
  const draft = await shop.draft([{ productId: product.id, quantity: 10, note: '<img src=x>' }], { tableId });
  const receipt = ({ id }) => shop.query(`{ receipt(orderId: "${id}") { kind change payments { method } html } }`);
  expect(await receipt(draft)).toMatchObject({ kind: 'PRE_BILL', html: expect.stringContaining('PHIẾU TẠM TÍNH') });

  await shop.pay(await shop.checkOut(draft), 'EXTERNAL', { amount: 200_000, tender: 'Thẻ' });
  await shop.pay(draft, 'CASH', { tendered: 200_000 });
  const { html, ...data } = await receipt(draft);
  expect(data).toEqual({ kind: 'RECEIPT', change: 50_000, payments: [{ method: 'EXTERNAL' }, { method: 'CASH' }] });
  expect(html).not.toMatch(/<script|<img|<h1>Cảm/);
  const text = html.replace(/<[^>]*>/g, ' ').replace(/\s+/g, ' ');
  for (const part of [
    '1 Lê Lợi MST: 0312345678',
    'Số 1 · Bàn 5',
    '&lt;script&gt;Phở &amp; bò',
    'Tổng cộng 350.000 đ Đã gồm VAT 8% (324.074 đ) 25.926 đ',
    'Thẻ 200.000 đ Tiền mặt 200.000 đ Tiền thối 50.000 đ',
    'không phải là hoá đơn điện tử',
  ])
    expect(text).toContain(part);
  expect(await receipt((await shop.do('cancelOrder', { orderId: (await shop.draft()).id })).order)).toBeNull();
});

test("`chot report` sums a chain's stores, and its CSV is safe to open in Excel", async () => {
  const shops = [await server.shop(), await server.shop({ timeZone: 'Asia/Tokyo' })];
  for (const shop of shops) await shop.pay(await shop.checkedOut([await shop.product({ name: '=Phở, tái' })]));
  const [from, to] = [-2, 2].map((days) => new Date(Date.now() + days * 86_400_000).toISOString().slice(0, 10));
  const command = ['report', ...shops.flatMap(({ storeId }) => ['--store', storeId]), '--from', from, '--to', to];
  const [json, csv] = await Promise.all([chotJson(command, server.env), chot([...command, '--csv'], server.env)]);
  expect(json).toMatchObject({ orders: 2, total: 100_000, products: [{ quantity: 2, total: 100_000 }] });
  expect(csv.stdout).toMatch(/^Từ ngày,.*\r\n"'=Phở, tái",2,100000\r\n/s);
  const own = await shops[0].query(`{ salesReport(from: "${from}", to: "${to}") { csv(locale: EN) } }`);
  expect(own.csv).toMatch(/^\uFEFFFrom,.*\r\nTotal,50000\r\n/s);
});

test.each(['from: "hôm nay"', 'to: "2027-01-01"', 'from: "2027-01-01", to: "2028-01-02"', 'from: "9999-12-31"'])(
  'a report for %s is refused',
  async (period) => {
    const report = (await server.shop()).query(`{ salesReport(${period}) { total } }`);
    await expect(report).rejects.toMatchObject({ code: 'INVALID_INPUT' });
  },
);

// Last, because ids rise with the clock and do not follow it back.
test('over a whole day, the drawer, the report and the ledger agree', async () => {
  const year = new Date().getFullYear() + 1;
  const [day, nextDay] = [`${year}-03-01`, `${year}-03-02`];
  vi.useFakeTimers({ toFake: ['Date'] });
  onTestFinished(() => vi.useRealTimers());
  const clock = (date, time) => vi.setSystemTime(`${date}T${time}+07:00`);

  clock(day, '10:00');
  const shop = await server.shop();
  await shop.connect('MOMO', { feePercent: 1 });
  const pho = await shop.product({ name: 'Phở', price: 54_000, vatPercent: 8, station: 'Bếp', stock: 20 });
  const beer = await shop.product({ name: 'Bia', price: 22_000, vatPercent: 10, station: 'Bar' });
  const hire = async (name, role) => ({
    staffId: (await shop.do('saveStaff', { name, role, pin: '2468' })).staff.id,
    pin: '2468',
  });
  const approval = await hire('Hà', 'MANAGER');
  const [till, waiter] = [await shop.tablet(), await shop.tablet('WAITER')];
  await till.do('signIn', await hire('Lan', 'CASHIER'));
  await waiter.do('signIn', await hire('Minh', 'WAITER'));
  const { shift } = await till.do('openShift', { openingFloat: 500_000 });

  async function ordered(tablet, fields, ...lines) {
    let { order } = await tablet.do('createOrder', fields);
    for (const [{ id }, quantity] of lines)
      ({ order } = await tablet.do('addItem', { orderId: order.id, productId: id, quantity }));
    return order;
  }
  async function settle({ id: orderId, total }, ...payments) {
    await till.do('checkout', { orderId, expectedTotal: total });
    for (const payment of payments) await till.do('startPayment', { orderId, method: 'CASH', ...payment });
  }

  clock(day, '12:00');
  const tableId = (await shop.do('saveTable', { name: '1' })).table.id;
  const lunch = await ordered(waiter, { tableId }, [pho, 4], [beer, 5]);
  const [orderId, itemId] = [lunch.id, lunch.items[0].id];
  await waiter.do('sendToKitchen', { orderId });
  const voiding = { orderId, changes: [{ itemId, quantityChange: -1 }], reason: 'Làm đổ' };
  expect(await waiter.try('updateItems', voiding)).toBeRefused('APPROVAL_REQUIRED');
  await waiter.do('updateItems', { ...voiding, approval });
  const split = await waiter.do('splitOrder', { orderId, parts: [{ items: [{ itemId, quantity: 1 }] }] });
  await settle(split.newOrders[0], { tendered: 100_000 });
  await settle(
    split.order,
    { amount: 18_000 },
    { method: 'EXTERNAL', tender: 'Thẻ', amount: 100_000 },
    { method: 'MOMO', paymentCode: WALLET_CODE },
  );

  clock(day, '15:00');
  const returned = [{ itemId: lunch.items[1].id, quantity: 1 }];
  await till.do('refundOrder', { orderId, items: returned, inCash: true, reason: 'Bia hỏng', approval });
  await till.do('moveCash', { direction: 'OUT', amount: 30_000, reason: 'Mua đá' });
  await till.do('moveCash', { direction: 'IN', amount: 10_000, reason: 'Tiền lẻ' });
  await waiter.do('cancelOrder', { orderId: (await ordered(waiter, { tableId }, [beer, 1])).id });

  clock(nextDay, '01:30');
  const late = await ordered(till, {}, [pho, 2]);
  expect(late.number).toBe(4);
  await settle((await till.do('updateOrder', { orderId: late.id, discount: { percent: 10 } })).order, {});
  expect((await till.do('closeShift', { shiftId: shift.id, counted: 625_200 })).shift).toMatchObject({
    drawer: { payments: 169_200, refunds: 22_000, paidIn: 10_000, paidOut: 30_000, expected: 627_200 },
    difference: -2000,
  });

  expect(await shop.query(`{ salesReport { ${REPORT} } }`)).toEqual({
    ...{ orders: 3, cancelledOrders: 1, subtotal: 380_000, discounts: 10_800, total: 369_200 },
    ...{ net: 340_000, vatTotal: 29_200, refunds: 22_000, fees: 1000, cashOverShort: -2000 },
    takings: [
      { method: 'CASH', tender: null, received: 169_200, refunded: 22_000, fees: 0 },
      { method: 'MOMO', tender: null, received: 100_000, refunded: 0, fees: 1000 },
      { method: 'EXTERNAL', tender: 'Thẻ', received: 100_000, refunded: 0, fees: 0 },
    ],
    vat: [
      { percent: 8, net: 240_000, vat: 19_200, refundedNet: 0, refundedVat: 0 },
      { percent: 10, net: 100_000, vat: 10_000, refundedNet: 20_000, refundedVat: 2000 },
    ],
    products: [
      { name: 'Phở', quantity: 5, total: 259_200 },
      { name: 'Bia', quantity: 5, total: 110_000 },
    ],
    hours: [
      { hour: 1, orders: 1, total: 97_200 },
      { hour: 12, orders: 2, total: 272_000 },
    ],
    days: [{ day, orders: 3, total: 369_200 }],
  });
  expect(await shop.balances()).toEqual({
    ...{ safe: 125_200, 'receivable:MOMO': 99_000, 'tender:Thẻ': 100_000 },
    ...{ sales: -340_000, vat: -27_200, refunds: 20_000, fees: 1000, 'cash-in-out': 20_000, 'cash-over-short': 2000 },
  });
  expect(await shop.stock(pho)).toEqual({ available: 14, held: 0 });

  clock(nextDay, '04:00');
  const morning = await ordered(till, {}, [beer, 1]);
  expect(morning.number).toBe(1);
  await settle(morning, {});
  expect((await shop.query(`{ salesReport(from: "${day}", to: "${nextDay}") { days { day total } } }`)).days).toEqual([
    { day, total: 369_200 },
    { day: nextDay, total: 22_000 },
  ]);
});
