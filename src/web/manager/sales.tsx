import type { ResultOf } from 'gql.tada';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { graphql } from '../api/graphql.ts';
import { openOrders } from '../state/orders.ts';
import { session } from '../state/session.ts';
import { useQuery } from '../state/use-query.tsx';
import { downloadCsv } from '../ui/download.ts';
import { methodName, money, number } from '../ui/format.ts';
import { locale, t } from '../ui/language.ts';
import { Amount, Button, Card, Empty, Row } from '../ui/parts.tsx';

const Report = graphql(`query ($day: String, $locale: Locale) {
  salesReport(from: $day) {
    from orders total subtotal discounts serviceCharge net vatTotal refunds fees rounding writtenOff cashOverShort
    hours { hour orders total }
    products { name quantity total }
    takings { method tender received refunded }
    csv(locale: $locale)
  }
}`);

/** The chart always spans a café's day, and grows to take in earlier and later sales. */
const USUAL_HOURS = [7, 21];
const BEST_SELLERS_MAX = 8;

function HourChart({ hours }: { hours: { hour: number; total: number }[] }): VNode {
  const spanned = [...USUAL_HOURS, ...hours.filter(({ total }) => total > 0).map(({ hour }) => hour)];
  const first = Math.min(...spanned);
  const peak = Math.max(1, ...hours.map(({ total }) => total));
  return (
    <ol class="chart">
      {Array.from({ length: Math.max(...spanned) - first + 1 }, (_, index) => {
        const hour = first + index;
        const total = hours.find((one) => one.hour === hour)?.total ?? 0;
        return (
          <li key={hour} title={`${hour}:00 · ${money(total)}`}>
            {total > 0 && <b>{number(Math.round(total / 1000))}</b>}
            <span style={{ height: `${(total / peak) * 8}rem` }} />
            <small>{hour}</small>
          </li>
        );
      })}
    </ol>
  );
}

function Figures({ report }: { report: ResultOf<typeof Report>['salesReport'] }): VNode {
  const figures = [
    [t('Sales', 'Doanh thu'), money(report.total)],
    [t('Orders', 'Số đơn'), number(report.orders)],
    [t('Average order', 'Trung bình mỗi đơn'), money(Math.round(report.total / (report.orders || 1)))],
    [t('Refunds', 'Hoàn tiền'), money(report.refunds)],
  ];
  return (
    <>
      <div class="figures">
        {figures.map(([label, figure]) => (
          <p key={label} class="card">
            <small>{label}</small>
            <strong>{figure}</strong>
          </p>
        ))}
      </div>
      <Card title={t('By the hour', 'Theo giờ')} actions={<small>{t('thousand đ', 'nghìn đồng')}</small>}>
        {report.orders > 0 ? (
          <HourChart hours={report.hours} />
        ) : (
          <Empty icon="chart">{t('No sales yet', 'Chưa có đơn nào')}</Empty>
        )}
      </Card>
      <div class="columns" hidden={report.orders + report.takings.length === 0}>
        <Card title={t('Best sellers', 'Bán chạy')}>
          {report.products.slice(0, BEST_SELLERS_MAX).map(({ name, quantity, total }, place) => (
            <Amount key={place} label={`${number(quantity)} × ${name}`} amount={total} />
          ))}
        </Card>
        <Card title={t('Takings', 'Tiền thu')}>
          {report.takings.map((takings) => (
            <Row
              key={methodName(takings)}
              title={methodName(takings)}
              detail={takings.refunded > 0 && `${t('refunded', 'đã hoàn')} ${money(takings.refunded)}`}
            >
              <b>{money(takings.received)}</b>
            </Row>
          ))}
        </Card>
        <Card title={t('In detail', 'Chi tiết')}>
          <Amount label={t('Before discounts', 'Trước giảm giá')} amount={report.subtotal} />
          <Amount label={t('Discounts', 'Giảm giá')} amount={-report.discounts} />
          <Amount label={t('Service charge', 'Phí phục vụ')} amount={report.serviceCharge} />
          <Amount label={t('Net of VAT', 'Chưa gồm VAT')} amount={report.net} />
          <Amount label="VAT" amount={report.vatTotal} />
          <Amount label={t('Providers’ fees', 'Phí cổng thanh toán')} amount={-report.fees} />
          <Amount label={t('Rounding', 'Làm tròn')} amount={report.rounding} />
          <Amount label={t('Written off', 'Xoá nợ')} amount={-report.writtenOff} />
          <Amount label={t('Drawer over or short', 'Két thừa, thiếu')} amount={report.cashOverShort} />
        </Card>
      </div>
    </>
  );
}

export function Sales(): VNode {
  const { today } = session().me.store;
  const [day, setDay] = useState<string>();
  const { data, placeholder } = useQuery(Report, { day, locale: locale.value }, openOrders.value.length);
  const report = data?.salesReport;
  return (
    <>
      <header class="bar">
        <h1>{(day ?? today) === today ? t('Today', 'Hôm nay') : t('Day', 'Ngày')}</h1>
        <input
          type="date"
          aria-label={t('Day', 'Ngày')}
          value={day ?? report?.from ?? today}
          onChange={({ currentTarget }) => setDay(currentTarget.value || undefined)}
        />
        <Button disabled={!report} onClick={() => report && downloadCsv(`chot-${report.from}`, report.csv)}>
          CSV
        </Button>
      </header>
      {report ? <Figures report={report} /> : placeholder}
    </>
  );
}
