import type { ProviderName } from '../books.ts';
import { momo } from './momo.ts';
import { payos } from './payos.ts';
import type { Protocol } from './protocol.ts';
import { vnpay } from './vnpay.ts';
import { zalopay } from './zalopay.ts';

export const protocols: Readonly<Record<ProviderName, Protocol>> = { vnpay, momo, zalopay, payos };
