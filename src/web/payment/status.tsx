// An open payment, as both the cashier and the customer see it.
import type { VNode } from 'preact';
import type { Order, Payment } from '../api/fragments.ts';
import { Countdown } from '../ui/countdown.tsx';
import { methodName, money } from '../ui/format.ts';
import { Icon } from '../ui/icon.tsx';
import { say, t } from '../ui/language.ts';
import { type Parent, Spinner } from '../ui/parts.tsx';
import { QrCode } from '../ui/qr-code.tsx';

/** The payment that the order is waiting for. One whose fate is unknown comes first. */
export function awaitedPayment({ payments }: Order): Payment | undefined {
  const withStatus = (wanted: Payment['status']): Payment | undefined =>
    payments.findLast(({ status, replaced }) => status === wanted && !replaced);
  return withStatus('UNKNOWN') ?? withStatus('PENDING');
}

export function PaymentStatus({ payment, children }: Parent & { payment: Payment }): VNode {
  const unknown = payment.status === 'UNKNOWN';
  const code = unknown ? null : (payment.qr ?? payment.payUrl);
  return (
    <div class="status">
      {unknown && (
        <span class="seal wait">
          <Icon name="clock" />
        </span>
      )}
      {code ? <QrCode text={code} /> : !unknown && <Spinner />}
      <h2>{say(payment)}</h2>
      <p class="figure">{money(payment.amount)}</p>
      <p>
        {unknown
          ? t(
              `${methodName(payment)} may have taken the money. Please do not pay again.`,
              `${methodName(payment)} có thể đã trừ tiền. Xin đừng thanh toán lại.`,
            )
          : `${code ? t('Scan to pay with ', 'Quét mã để trả qua ') : ''}${methodName(payment)}`}
      </p>
      {code && payment.expiresAt && <Countdown label={t('Expires in', 'Hết hạn sau')} until={payment.expiresAt} />}
      {children}
    </div>
  );
}
