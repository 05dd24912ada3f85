import type { Payment } from '../api/fragments.ts';
import { CancelPayment } from '../api/order-mutations.ts';
import { act } from '../state/act.ts';
import { isUnsettled } from '../state/orders.ts';
import { t } from '../ui/language.ts';
import { warn } from '../ui/toasts.tsx';

export async function cancelPayment({ id }: Payment): Promise<void> {
  const asked = await act(CancelPayment, { paymentId: id });
  if (asked?.order?.payments.some((payment) => payment.id === id && isUnsettled(payment)))
    warn(
      t(
        'The provider has not closed it: it can still be paid.',
        'Nhà cung cấp chưa đóng mã này: khách vẫn có thể trả.',
      ),
    );
}
