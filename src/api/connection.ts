import type { ObjectRef } from '@pothos/core';
import { PAGE_MAX, type Page } from '../platform/page.ts';
import { builder } from './builder.ts';

type Types = typeof builder.$inferSchemaTypes;

const PageInfo = builder.objectRef<Page<unknown>['pageInfo']>('PageInfo').implement({
  fields: (t) => ({
    hasNextPage: t.exposeBoolean('hasNextPage'),
    endCursor: t.exposeString('endCursor', { nullable: true }),
  }),
});

export function connectionOf<Node>(node: ObjectRef<Types, Node>): ObjectRef<Types, Page<Node>> {
  return builder.objectRef<Page<Node>>(`${node.name}Connection`).implement({
    fields: (t) => ({
      nodes: t.field({ type: [node], resolve: ({ nodes }) => nodes as never }),
      pageInfo: t.field({ type: PageInfo, resolve: ({ pageInfo }) => pageInfo }),
    }),
  });
}

export const pageArgs = builder.args((t) => ({
  first: t.int({ description: `50 by default, and ${PAGE_MAX} at most.` }),
  after: t.string({ description: "The previous page's `endCursor`." }),
}));
