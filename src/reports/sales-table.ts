import { UNIT } from '../model/money.ts';
import type { Locale } from '../model/text.ts';
import type { Cell } from '../platform/csv.ts';
import type { SalesReport } from './sales.ts';

/** The report as sections of rows, for a spreadsheet or a terminal. */
export function salesTable(report: SalesReport, locale: Locale): Cell[][] {
  const t = (english: string, vietnamese: string): string => (locale === 'VI' ? vietnamese : english);
  const [orders, total] = [t('Orders', 'Số đơn'), t('Total', 'Doanh thu')];
  const sections: Cell[][][] = [
    [
      [t('From', 'Từ ngày'), report.from],
      [t('To', 'Đến ngày'), report.to],
      [orders, report.orders],
      [t('Cancelled orders', 'Đơn huỷ'), report.cancelledOrders],
      [t('Before discounts', 'Tiền hàng'), report.subtotal],
      [t('Discounts', 'Giảm giá'), report.discounts],
      [t('Service charge', 'Phí phục vụ'), report.serviceCharge],
      [total, report.total],
      [t('Net of VAT', 'Chưa gồm VAT'), report.net],
      ['VAT', report.vatTotal],
      [t('Refunds', 'Hoàn tiền'), report.refunds],
      [t('Provider fees', 'Phí thanh toán'), report.fees],
      [t('Written off', 'Xoá nợ'), report.writtenOff],
      [t('Cash rounding', 'Làm tròn tiền mặt'), report.rounding],
      [t('Cash over or short', 'Thừa thiếu quỹ'), report.cashOverShort],
    ],
    [
      [
        t('Method', 'Phương thức'),
        t('Tender', 'Hình thức'),
        t('Received', 'Đã thu'),
        t('Refunded', 'Đã hoàn'),
        t('Fees', 'Phí'),
      ],
      ...report.takings.map(({ method, tender, received, refunded, fees }) => [
        method,
        tender,
        received,
        refunded,
        fees,
      ]),
    ],
    [
      ['VAT %', t('Net', 'Chưa gồm VAT'), 'VAT', t('Refunded net', 'Hoàn chưa gồm VAT'), t('Refunded VAT', 'Hoàn VAT')],
      ...report.vat.map(({ rate, net, vat, refundedNet, refundedVat }) => [
        rate / 100,
        net,
        vat,
        refundedNet,
        refundedVat,
      ]),
    ],
    [
      [t('Product', 'Món'), t('Quantity', 'Số lượng'), total],
      ...report.products.map((row) => [row.name, row.quantity / UNIT, row.total]),
    ],
    [[t('Hour', 'Giờ'), orders, total], ...report.hours.map((row) => [row.hour, row.orders, row.total])],
    [[t('Day', 'Ngày'), orders, total], ...report.days.map((row) => [row.day, row.orders, row.total])],
  ];
  return sections.flatMap((rows, index) => (index === 0 ? rows : [[], ...rows]));
}
