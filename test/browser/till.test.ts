import { expect, test } from 'vitest';
import { WALLET_CODE } from '../support/shop.ts';
import { deferred } from '../support/tablet.ts';
import { fill, PHONE, shows, storedText, submit, tap, tapProduct, useScreens } from './screens.ts';

const { server, blank, open, intercept } = useScreens({ CHOT_CHARGE_TIMEOUT_SECONDS: '2', CHOT_LOOKUP_SECONDS: '1' });

const TOTAL = '.totals .result';

/** A shop with a coffee on the menu, and one till on an order of these items. */
async function tillOnOrder(items = [], settings = {}) {
  const shop = await server.shop(settings);
  const coffee = await shop.product({ name: 'Cà phê sữa đá', price: 29_000 });
  const order = await shop.draft(items);
  const till = await open(shop, 'CASHIER');
  await till.locator('a.tile').click();
  await shows(till, '.product', coffee.name);
  return { shop, coffee, order, till };
}

function untilAnswered(page) {
  return expect.poll(() => storedText(page)).not.toContain('outbox');
}

test('two tills and a display follow one order through a stalled charge to paid', async () => {
  const shop = await server.shop();
  const account = await shop.connect('MOMO');
  await shop.product({ name: 'Cà phê sữa đá', price: 29_000 });
  await shop.do('saveTable', { name: 'Bàn 1' });
  const screens = await Promise.all(['CASHIER', 'CASHIER', 'DISPLAY'].map((role) => open(shop, role)));
  const [first, second] = screens;

  for (const till of [first, second]) {
    await till.locator('.tile', { hasText: 'Bàn 1' }).click();
    await tapProduct(till, 'Cà phê sữa đá');
  }
  for (const screen of screens) await shows(screen, TOTAL, '58.000 đ');

  // The wallet is debited, and the provider then says nothing until this test lets it.
  server.simulator.next(account, 'charge', { answer: 'hang', ipn: 'drop' });
  server.simulator.policy = () => ({ effect: 'lost', answer: 'error' });
  await tap(first, 'Thanh toán');
  await tap(first, 'Quét ví');
  await first.getByLabel('Mã thanh toán trên ví').fill(WALLET_CODE);
  await tap(first, 'Trừ ví');
  for (const screen of screens) await shows(screen, '.status', 'đang xác nhận thanh toán');
  await second.reload();
  for (const till of [first, second]) {
    await shows(till, '.banner', 'Bàn 1', 'đang xác nhận thanh toán');
    await shows(till, '.work', 'đừng thanh toán lại');
    expect(await till.locator('.work :is(button, input), .bill footer').count()).toBe(0);
  }

  server.simulator.policy = () => undefined;
  await Promise.all(screens.map((screen) => screen.locator('.seal.good').waitFor({ timeout: 60_000 })));
  expect(server.simulator.transactions(account).map(({ charged }) => charged)).toEqual([58_000]);
  await tap(second, 'Phiếu thanh toán');
  await shows(second.frameLocator('iframe'), 'body', 'PHIẾU THANH TOÁN', '58.000 đ');
});

test('a checkout that is short of stock names the product, and a refund by item shows its amount first', async () => {
  const shop = await server.shop();
  const flan = await shop.product({ name: 'Bánh flan', price: 33_333, stock: 2 });
  const order = await shop.draft([flan, flan, flan]);
  const till = await open(shop, 'MANAGER');
  await till.locator('a.tile').click();
  await tap(till, 'Thanh toán');
  await shows(till, '.toast', 'Bánh flan: chỉ còn 2.');

  await shop.do('adjustStock', { productId: flan.id, change: 1 });
  await shop.pay(await shop.checkOut(order));
  await tap(till, 'Hoàn tiền');
  await till.locator('dialog').getByRole('button', { name: 'Thêm' }).click();
  await shows(till, 'dialog [type=submit]', '33.333 đ');
});

test('a till that was offline sends what was tapped, and catches up', async () => {
  const { shop, order, till } = await tillOnOrder();
  await till.context().setOffline(true);
  await shows(till, '.banner', 'Mất kết nối');
  await tapProduct(till, 'Cà phê sữa đá');
  await shows(till, '.unsent', '1 × Cà phê sữa đá');
  await shop.do('addItem', { orderId: order.id, quantity: 1, custom: { name: 'Khăn lạnh', unitPrice: 2000 } });

  await till.context().setOffline(false);
  await shows(till, TOTAL, '31.000 đ');
  await expect.poll(() => till.locator('.banner, .unsent').count()).toBe(0);
  expect((await shop.order(order.id)).total).toBe(31_000);
});

test('adds whose replies were lost, or that never left, are stored once across a reload', async () => {
  const { shop, order, till } = await tillOnOrder();
  const keys = new Set();
  let repliesLost = true;
  await intercept(till, 'addItem', async (route, reach) => {
    keys.add(route.request().postDataJSON().variables.input.idempotencyKey);
    if (!repliesLost) return route.continue();
    await reach();
    await route.abort();
  });
  await tapProduct(till, 'Cà phê sữa đá');
  await tapProduct(till, 'Cà phê sữa đá');
  await shows(till, TOTAL, '29.000 đ');
  await till.reload();
  await expect.poll(() => till.locator('.unsent').count()).toBe(2);

  repliesLost = false;
  await untilAnswered(till);
  expect(keys.size).toBe(2);
  expect((await shop.order(order.id)).items).toMatchObject([{ quantity: 2 }]);
});

test('a charge is retried with its key and code while the server is busy, and the code is never stored', async () => {
  const shop = await server.shop();
  const account = await shop.connect('MOMO');
  await shop.checkedOut([50_000]);
  const till = await open(shop, 'CASHIER');
  const failure = (code) => ({ json: { errors: [{ message: code, extensions: { code } }] } });
  const setbacks = [{ status: 503, body: 'Unavailable' }, failure('BUSY'), failure('OUTCOME_UNKNOWN')];
  const bodies = [];
  let stored = '';
  await intercept(till, 'startPayment', async (route) => {
    stored += await storedText(till);
    const setback = setbacks[bodies.push(route.request().postData()) - 1];
    await (setback ? route.fulfill(setback) : route.continue());
  });
  await till.locator('a.tile').click();
  await tap(till, 'Quét ví');
  await till.getByLabel('Mã thanh toán trên ví').fill(WALLET_CODE);
  await tap(till, 'Trừ ví');

  await shows(till, '.status', 'đã thanh toán');
  expect(bodies).toEqual(Array(4).fill(bodies[0]));
  expect(stored).not.toContain(WALLET_CODE);
  expect(server.simulator.transactions(account)).toHaveLength(1);
});

test('a slow reply does not overwrite a newer version', async () => {
  const { shop, coffee, order, till } = await tillOnOrder();
  const released = deferred();
  await intercept(till, 'addItem', async (route, reach) => {
    const response = await reach();
    await released.promise;
    await route.fulfill({ response });
  });
  await tapProduct(till, 'Cà phê sữa đá');
  await shows(till, TOTAL, '29.000 đ');
  await shop.do('addItem', { orderId: order.id, productId: coffee.id, quantity: 2 });
  await shows(till, TOTAL, '87.000 đ');

  released.resolve();
  await till.locator('.unsent').waitFor({ state: 'detached' });
  expect(await till.locator(TOTAL).textContent()).toContain('87.000');
});

test('a product named <b>x</b> is text on the menu, the bill, the pre-bill and the kitchen screen', async () => {
  const name = '<b>x</b>';
  const { shop, till } = await tillOnOrder();
  await shop.product({ name, station: 'Bar' });
  await tapProduct(till, name);
  await shows(till, '.line-text', name);
  await tap(till, 'Gửi bếp');
  await tap(till, 'Thao tác khác');
  await tap(till, 'Phiếu tạm tính');
  await shows(till.frameLocator('iframe'), 'body', name);
  await tap(till, 'Đóng');
  await till.getByRole('link', { name: 'Bếp' }).click();
  await shows(till, '.ticket', name);
});

test('a bill is split between a card and rounded cash, after a QR code is given up', async () => {
  const shop = await server.shop({ cashRounding: 1000, tenders: ['Visa'] });
  await shop.connect('VNPAY');
  const order = await shop.checkedOut([80_400]);
  const till = await open(shop, 'CASHIER', PHONE);
  await till.locator('a.tile').click();
  await tap(till, 'Mã QR');
  await tap(till, 'VNPay');
  await tap(till, 'Trả cách khác');
  await till.getByLabel('Trả một phần').fill('50000');
  await tap(till, 'Thẻ, khác');
  await tap(till, 'Đã nhận');
  await till.getByLabel('Khách đưa').fill('100000');
  await tap(till, /Thu 30\.000/);

  await shows(till, '.status', 'Tiền thừa 70.000 đ');
  expect((await shop.order(order.id)).payments).toMatchObject([
    { method: 'VNPAY', replaced: true },
    { tender: 'Visa', amount: 50_000 },
    { method: 'CASH', amount: 30_400, rounding: -400 },
  ]);
});

test('staff sign in when asked, and a void takes a reason and a manager’s PIN, which is never stored', async () => {
  const { shop, order, till } = await tillOnOrder();
  await shop.do('saveStaff', { name: 'Lan', role: 'CASHIER', pin: '24682468' });
  await shop.do('saveStaff', { name: 'Minh', role: 'MANAGER', pin: '13571357' });
  await shop.product({ name: 'Phở', station: 'Bếp' });
  let stored = '';
  await intercept(till, 'updateItems', async (route) => {
    stored += await storedText(till);
    await route.continue();
  });
  async function enterPin(person, pin) {
    await till.getByLabel(person).check();
    await till.getByLabel('PIN').fill(pin);
    await tap(till, 'Xác nhận');
  }
  await tapProduct(till, 'Phở');
  await enterPin('Lan', '24682468');
  await tap(till, 'Gửi bếp');
  await shows(till, '.line', 'đã gửi 1');
  await tap(till, 'Bớt một');
  await till.getByLabel('Lý do').fill('Khách đổi ý');
  await tap(till, 'Huỷ món');
  await enterPin('Minh', '13571357');

  await untilAnswered(till);
  expect((await shop.order(order.id)).items).toEqual([]);
  expect(stored).toContain('Khách đổi ý');
  expect(stored).not.toMatch(/24682468|13571357/);
});

test('a typed code pairs a device over plain http, which has its role’s screens until it is revoked', async () => {
  const shop = await server.shop();
  await shop.product({ name: 'Trà đào' });
  await shop.product({ name: 'Bạc xỉu' });
  const { code } = await shop.do('createPairingCode', { name: 'Bếp', role: 'KITCHEN' });
  const page = await blank(PHONE);
  await page.goto('/');
  expect(await page.evaluate(() => isSecureContext)).toBe(false);
  await tap(page, 'English');
  await page.getByLabel('Pairing code').fill(code.toLowerCase());
  await tap(page, 'Pair this device');
  await page.getByRole('link', { name: 'Menu' }).click();
  expect(await page.locator('.rail a').allTextContents()).toEqual(['Kitchen', 'Menu', 'Display']);
  await page.getByRole('searchbox').fill('DAO tra');
  await expect.poll(() => page.locator('.row strong').allTextContents()).toEqual(['Trà đào']);

  const devices = await shop.query('{ devices { id role } }');
  await shop.do('revokeDevice', { deviceId: devices.find(({ role }) => role === 'KITCHEN').id });
  await page.getByLabel('Pairing code').waitFor();
});

test('a menu file shows its problems, and changes nothing until it is applied', async () => {
  const shop = await server.shop();
  const page = await open(shop, 'MANAGER');
  const upload = (price) =>
    page.getByLabel('Tệp CSV').setInputFiles({
      name: 'menu.csv',
      mimeType: 'text/csv',
      buffer: Buffer.from(`SKU;Name;Price\nP1;Phở;${price}`),
    });
  await page.getByRole('link', { name: 'Món' }).click();
  await tap(page, 'Nhập CSV');
  await upload('free');
  await shows(page, 'dialog', 'Dòng 2 · Price');
  await upload('55.000');
  await shows(page, 'dialog', '1 món mới');
  expect((await shop.query('{ products { nodes { id } } }')).nodes).toEqual([]);

  await tap(page, 'Áp dụng');
  await shows(page, 'main .row', 'Phở', '55.000 đ');
});

test('an owner sets up the store, a product with a modifier, and its stock', async () => {
  const shop = await server.shop();
  await shop.product({ sku: 'OLD', name: 'Món cũ', archived: true });
  const { category } = await shop.do('saveCategory', { name: 'Trà' });
  const page = await open(shop, 'MANAGER');

  await page.goto('/#/office/settings');
  await fill(page, {
    'Địa chỉ': '12 Lê Lợi',
    'VAT cho món mới': '8',
    'Phí phục vụ': '2,5',
    'Thẻ và': 'Visa\n\n Grab ',
  });
  await page.getByLabel('1.000').check();
  await tap(page, 'Lưu');
  await shows(page, 'main', 'Đã lưu');
  const settings = '{ me { store { name address serviceChargePercent cashRounding tenders } } }';
  expect((await shop.query(settings)).store).toEqual({
    name: 'Quán thử',
    address: '12 Lê Lợi',
    serviceChargePercent: 2.5,
    cashRounding: 1000,
    tenders: ['Visa', 'Grab'],
  });

  await page.goto('/#/menu/modifiers');
  await tap(page, 'Thêm');
  await fill(page, { Tên: 'Cỡ', 'Lựa chọn': 'Vừa' });
  await tap(page, 'Thêm lựa chọn');
  await fill(page, { 'Lựa chọn': 'Lớn', 'Giá thêm': '8000' });
  await submit(page);
  await shows(page, '.row', 'Vừa · Lớn +8.000');

  await page.goto('/#/menu');
  await page.locator('.search').getByText('Thêm').click();
  await fill(page, { 'Tên món': 'Trà đào', 'Giá bán': '45000', 'Mã món, mã vạch': 'old' });
  for (const label of ['Trà', 'Cỡ', 'Theo dõi tồn kho']) await page.getByLabel(label, { exact: true }).check();
  await tap(page, 'Lưu');
  await shows(page, '.toast', 'Mã này đã dùng cho Món cũ');
  await fill(page, { 'Mã món, mã vạch': 'TR01' });
  await submit(page);
  await tap(page, 'Sửa Trà đào');
  await fill(page, { 'Giá bán': '48000' });
  await submit(page);

  await tap(page, 'Kho');
  await tap(page, 'Nhập hàng');
  await fill(page, { 'Số lượng': '24' });
  await submit(page);
  await shows(page, '.row', 'còn 24');
  await tap(page, 'Kiểm kho');
  await fill(page, { 'Số đếm': '20' });
  await submit(page);
  const menu =
    '{ products { nodes { sku price vatPercent category { id } modifierGroups { name } stock { available } } } }';
  expect((await shop.query(menu)).nodes).toEqual([
    {
      sku: 'TR01',
      price: 48_000,
      vatPercent: 8,
      category: { id: category.id },
      modifierGroups: [{ name: 'Cỡ' }],
      stock: { available: 20 },
    },
  ]);
});

test('a manager writes off a walk-out, corrects its deposit, and cannot enter an unanswered refund twice', async () => {
  const shop = await server.shop({ tenders: ['Visa'] });
  const order = await shop.checkedOut([70_000]);
  await shop.pay(order, 'CASH', { amount: 20_000 });
  const page = await open(shop, 'MANAGER', PHONE);
  await page.locator('a.tile').click();
  await tap(page, 'Thao tác khác');
  await tap(page, 'Xoá nợ');
  await fill(page, { 'Lý do': 'Khách bỏ đi' });
  await submit(page);
  await shows(page, '.status', 'Đã xoá nợ', '50.000 đ');

  await tap(page, 'Sửa hình thức');
  await page.getByLabel('Visa').check();
  await fill(page, { 'Lý do': 'Bấm nhầm' });
  await submit(page);
  expect((await shop.order(order.id)).payments).toMatchObject([{ method: 'EXTERNAL', tender: 'Visa' }]);
  expect(await shop.balances()).not.toHaveProperty('cash');

  const released = deferred();
  await intercept(page, 'refundOrder', (route) => released.promise.then(() => route.continue()));
  await tap(page, 'Hoàn tiền');
  await tap(page, 'Theo số tiền');
  await fill(page, { 'Tối đa': '5000', 'Lý do': 'Tính nhầm' });
  await page.locator('dialog [type=submit]').click();
  await tap(page, 'Đóng');
  await page.locator('dialog').waitFor({ state: 'detached' });
  const refund = page.getByRole('button', { name: 'Hoàn tiền' });
  expect(await refund.isDisabled()).toBe(true);
  released.resolve();
  await shows(page, '.totals', 'Đã hoàn 5.000 đ');
  await expect.poll(() => refund.isEnabled()).toBe(true);
});
