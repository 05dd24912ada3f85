import { describe, expect, test } from 'vitest';
import { chot, chotJson } from '../support/process.ts';
import { useServer } from '../support/server.ts';

const server = useServer();

const MENU = `Mã;Tên món;Giá bán (VNĐ);Thuế;Nhóm;Bán theo cân;Theo dõi tồn kho;Tuỳ chọn;Thành phần;Ghi chú
CB01;Combo sáng;55.000 đ;8%;;;;;2 x CF01 | BM01;
CF01;Cà phê sữa đá;25.000;8%;Đồ uống;không;có;Cỡ;;ngon
BM01;"Bánh mì ""đặc biệt""; lớn";25,000;0,5%;Đồ ăn;;;;;
007;=Tôm+cua;95500;KCT;đồ ăn;x;;;;
`;

async function withSizes() {
  const shop = await server.shop();
  await shop.do('saveModifierGroup', { name: 'Cỡ', min: 0, max: 1, options: [{ name: 'L' }] });
  return shop;
}

async function menuOf(shop) {
  const { nodes } = await shop.query(`{ products { nodes { sku name price vatPercent soldByWeight category { name }
    stock { available } modifierGroups { name } components { quantity product { sku } } } } }`);
  return nodes;
}

test('a file is checked by a dry run, imported, and exported as it can be read back', async () => {
  const shop = await withSizes();
  const dry = await shop.do('importMenu', { csv: MENU, dryRun: true });
  expect(dry).toMatchObject({ applied: false, created: 4, ignoredColumns: ['Ghi chú'] });
  expect(await menuOf(shop)).toEqual([]);

  expect(await shop.do('importMenu', { csv: MENU })).toMatchObject({ applied: true, created: 4 });
  const menu = await menuOf(shop);
  expect(menu).toMatchObject([
    { sku: '007', name: '=Tôm+cua', price: 95_500, vatPercent: 0, soldByWeight: true, category: { name: 'Đồ ăn' } },
    { name: 'Bánh mì "đặc biệt"; lớn', price: 25_000, vatPercent: 0.5, stock: null },
    { price: 25_000, vatPercent: 8, stock: { available: 0 }, modifierGroups: [{ name: 'Cỡ' }] },
    { price: 55_000, components: [{ quantity: 2, product: { sku: 'CF01' } }, { quantity: 1 }] },
  ]);

  for (const locale of ['VI', 'EN']) {
    const csv = await shop.query(`{ menuCsv(locale: ${locale}) }`);
    expect(csv).toMatch(/^\uFEFF.*\r\n007,'=Tôm/);
    expect(await shop.do('importMenu', { csv })).toMatchObject({ unchanged: 4, ignoredColumns: [] });
    const copy = await withSizes();
    await copy.do('importMenu', { csv });
    expect(await menuOf(copy)).toEqual(menu);
  }
});

test('an import updates by SKU, and leaves alone the rows and columns that it lacks', async () => {
  const shop = await withSizes();
  await shop.do('importMenu', { csv: MENU });
  const before = await menuOf(shop);
  const csv = 'Bảng giá mới\n\nPrice\tSKU\tName\n29k\tcf01\t"Cà\u00a0phê\r\nsữa đá"\n\t\t\n';
  expect(await shop.do('importMenu', { csv })).toMatchObject({ created: 0, updated: 1 });
  expect(await menuOf(shop)).toEqual(before.with(2, { ...before[2], price: 29_000 }));
});

test('every problem is named by row and column, and nothing is imported', async () => {
  const shop = await server.shop();
  const csv = [
    'SKU,Name,Price,VAT,Category,Combo',
    'A,Trà,10000,8,Đồ uống,',
    '',
    'B,,25.5,0.08,,',
    'a,Trà đá,5000,,,',
    'C,Cơm,25,000,8,Món ăn,1 x A',
    '8.93E+12,Sữa,-1,,,2 x Z',
    'D,Chè,2d5,,,',
  ].join('\n');
  const answer = await shop.try('importMenu', { csv });
  expect(answer).toBeRefused('INVALID_INPUT', 'csv');
  expect(answer.problems.map(({ row, column }) => `${row} ${column}`)).toEqual([
    ...['4 Name', '4 Price', '4 VAT', '5 SKU', '6 null'],
    ...['7 SKU', '7 Price', '7 Combo', '8 Price'],
  ]);
  expect([await menuOf(shop), await shop.query('{ categories { id } }')]).toEqual([[], []]);
});

test.each([
  ['', /no column "Mã" \/ "SKU"/],
  ['SKU,Name\nA,Trà', /no column "Giá" \/ "Price"\.$/],
  ['SKU,Name,Price,Giá\nA,Trà,1,2', /the same column/],
  ['Mã,Tên,Giá (1.000đ)\nA,Trà,25', /"Giá \(1.000đ\)" may be in another unit/],
  ['Mã,Tên,Giá (vốn),Bán\nA,Trà,9000,25000', /"Giá \(vốn\)" may be/],
  ['Mã,Tên,Giá,Ghi chú\nA,Trà,25,000', /25,000 could be one amount or two cells/],
  ['SKU,Name,Price\nA,"Trà,1\nB,Cơm,2', /not closed/],
  ['SKU,Name,Price\nA,C\uFFFD ph\uFFFD,1', /not UTF-8/],
])('%j is refused with its cause', async (csv, cause) => {
  const { problems } = await (await server.shop()).try('importMenu', { csv });
  expect(problems).toMatchObject([{ message: expect.stringMatching(cause) }]);
});

describe('on the command line', () => {
  const importing = ({ storeId }) => ['menu', 'import', '-', '--store', storeId];

  test("one store's export is another's import", async () => {
    const [shop, copy] = [await withSizes(), await withSizes()];
    await shop.do('importMenu', { csv: MENU });
    const { stdout } = await chot(['menu', 'export', '--store', shop.storeId], server.env);
    expect(await chotJson(importing(copy), server.env, stdout)).toMatchObject({ applied: true, created: 4 });
    expect(await menuOf(copy)).toEqual(await menuOf(shop));
  });

  test('a bad cell, or a file that is not UTF-8, fails with the cause', async () => {
    const shop = await server.shop();
    const files = ['SKU,Name,Price\nA,Trà,rẻ', Buffer.from('SKU,Name,Price\nA,Trà,1', 'latin1')];
    expect(await Promise.all(files.map((file) => chot(importing(shop), server.env, file)))).toMatchObject([
      { code: 1, stderr: expect.stringMatching(/^Row 2, column "Price": "rẻ" .*\nNothing was imported/) },
      { code: 1, stderr: expect.stringContaining('save it as "CSV UTF-8"') },
    ]);
  });
});
