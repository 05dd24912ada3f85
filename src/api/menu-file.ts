import { exportMenu } from '../catalog/menu-export.ts';
import { importMenu, importMenuInput } from '../catalog/menu-import.ts';
import type { ImportResult } from '../catalog/menu-plan.ts';
import { invalid } from '../model/refusal.ts';
import type { Problem } from '../platform/sheet.ts';
import { access, builder, Locale } from './builder.ts';
import { mutation, payloadType } from './mutation.ts';

const ProblemType = builder.objectRef<Problem>('ImportProblem').implement({
  fields: (t) => ({
    row: t.exposeInt('row', { nullable: true, description: 'As the spreadsheet numbers it.' }),
    column: t.exposeString('column', { nullable: true, description: 'Its header, as the file spells it.' }),
    message: t.string({
      args: { locale: t.arg({ type: Locale }) },
      resolve: ({ text }, { locale }) => text[locale ?? 'VI'],
    }),
  }),
});

mutation('importMenu', {
  description: 'Creates and updates products by SKU from CSV, all or nothing.',
  role: 'MANAGER',
  input: importMenuInput,
  payload: payloadType<ImportResult>('ImportMenuPayload', (t) => ({
    applied: t.boolean({ resolve: ({ applied }) => applied ?? false }),
    created: t.int({ resolve: ({ created }) => created ?? 0 }),
    updated: t.int({ resolve: ({ updated }) => updated ?? 0 }),
    unchanged: t.int({ resolve: ({ unchanged }) => unchanged ?? 0 }),
    ignoredColumns: t.stringList({ resolve: ({ ignoredColumns }) => ignoredColumns ?? [] }),
    problems: t.field({
      type: [ProblemType],
      description: 'The first 200.',
      resolve: ({ problems }) => problems ?? [],
    }),
  })),
  async run({ services, session }, input) {
    const result = await services.heavy(() => importMenu(services, session.store, input));
    if (result.problems.length === 0) return result;
    return {
      ...result,
      error: invalid(['csv'], 'has problems, so nothing was imported.', 'có lỗi nên chưa nhập món nào.'),
    };
  },
});

builder.queryField('menuCsv', (t) =>
  t.string({
    ...access('MANAGER'),
    description: 'Every product, as `importMenu` reads them.',
    args: { locale: t.arg({ type: Locale }) },
    resolve: (_, { locale }, { services, db, storeId }) =>
      services.heavy(() => exportMenu(db, storeId, locale ?? 'VI')),
  }),
);
