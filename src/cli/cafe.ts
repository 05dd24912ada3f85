import { createStore } from '../access/stores.ts';
import { importMenu } from '../catalog/menu-import.ts';
import { saveModifierGroup } from '../catalog/modifiers.ts';
import { saveTable } from '../catalog/tables.ts';
import { UNIT } from '../model/money.ts';
import { adjustStock } from '../stock/adjust.ts';
import type { App } from '../write/app.ts';
import { resultOf } from '../write/command.ts';

const MODIFIERS: [name: string, min: number, max: number, options: Record<string, number>][] = [
  ['Cỡ', 0, 1, { 'Ly vừa': 0, 'Ly lớn': 8000 }],
  ['Đường', 0, 1, { 'Ít đường': 0, 'Không đường': 0 }],
  ['Đá', 0, 1, { 'Ít đá': 0, 'Không đá': 0 }],
  ['Topping', 0, 3, { 'Trân châu': 7000, 'Thạch đào': 7000, 'Kem muối': 10_000 }],
];

const MENU = `SKU;Name;Price;VAT;Category;Station;Track stock;Sold by weight;Modifiers;Components
CF01;Cà phê sữa đá;29.000;8;Cà phê;Bar;;;;
CF02;Cà phê đen;25.000;8;Cà phê;Bar;;;;
CF03;Bạc xỉu;32.000;8;Cà phê;Bar;;;Cỡ | Đường | Đá;
CF04;Cà phê muối;35.000;8;Cà phê;Bar;;;Cỡ | Đá;
TR01;Trà đào cam sả;45.000;8;Trà;Bar;;;Cỡ | Đường | Đá | Topping;
TR02;Trà sữa;39.000;8;Trà;Bar;;;Cỡ | Đường | Đá | Topping;
TR03;Trà đá;5.000;8;Trà;Bar;;;;
BM01;Bánh mì thịt;30.000;8;Đồ ăn;Bếp;x;;;
BG01;Burger;65.000;8;Đồ ăn;Bếp;x;;;
BF01;Bánh flan;18.000;8;Đồ ăn;;x;;;
CB01;Combo sáng;52.000;8;Đồ ăn;Bếp;;;;1 x BM01 | 1 x CF01
BI01;Bia lon;22.000;10;Mang về;;x;;;
CH01;Cà phê hạt (kg);320.000;8;Mang về;;x;x;;`;

export async function createCafe(app: App): Promise<{ storeId: string; token: string }> {
  const created = await createStore(app.db, true, {
    name: 'Cà phê Chốt',
    defaultVatPercent: 800,
    receiptFooter: 'Cảm ơn quý khách!',
  });
  const { storeId } = created;
  const actor = await app.sessions.system(storeId);
  for (const [name, min, max, prices] of MODIFIERS) {
    await saveModifierGroup(app, storeId, {
      name,
      min,
      max,
      options: Object.entries(prices).map(([name, price]) => ({ name, price })),
    });
  }
  await importMenu(app, actor.store, { csv: MENU });
  for (const { id } of await app.db.stock.findMany({ where: { storeId } })) {
    resultOf(await app.write(actor, adjustStock({ idempotencyKey: id, productId: id, change: 50 * UNIT })));
  }
  for (let number = 1; number <= 10; number++) {
    await saveTable(app, storeId, { name: `Bàn ${number}`, area: number <= 6 ? 'Trong nhà' : 'Sân vườn' });
  }
  return created;
}
