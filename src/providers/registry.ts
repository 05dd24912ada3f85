import { momo } from './momo/momo.ts';
import { payos } from './payos/payos.ts';
import type { Provider } from './provider.ts';
import { vnpay } from './vnpay/vnpay.ts';
import { zalopay } from './zalopay/zalopay.ts';

export const providers: readonly Provider[] = [vnpay, momo, zalopay, payos];
