import { initGraphQLTada } from 'gql.tada';
import type { Introspection } from '../../generated/introspection.d.ts';

/** Parses a document. Its variables and result are typed from schema.graphql. */
export const graphql = initGraphQLTada<{
  introspection: Introspection;
  scalars: { ID: string; Money: number; Quantity: number; DateTime: string };
  disableMasking: true;
}>();

export type Role = ReturnType<typeof graphql.scalar<'Role'>>;
export type PaymentMethod = ReturnType<typeof graphql.scalar<'PaymentMethod'>>;
export type DiscrepancyKind = ReturnType<typeof graphql.scalar<'DiscrepancyKind'>>;
