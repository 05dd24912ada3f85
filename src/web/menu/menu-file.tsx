// The menu as a CSV file. An import is always tried first, and applied only once the manager has seen the result.
import type { ResultOf } from 'gql.tada';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { Failure, send } from '../api/client.ts';
import { RefusalFields } from '../api/fragments.ts';
import { graphql } from '../api/graphql.ts';
import { explain } from '../state/act.ts';
import { ask } from '../ui/dialogs.tsx';
import { downloadCsv } from '../ui/download.ts';
import { Field } from '../ui/form.tsx';
import { locale, say, t } from '../ui/language.ts';
import { Badge, Button, Row, Spinner } from '../ui/parts.tsx';
import { warn } from '../ui/toasts.tsx';

const MenuCsv = graphql('query ($locale: Locale) { menuCsv(locale: $locale) }');
const ImportMenu = graphql(
  `mutation ($input: ImportMenuInput!) {
    importMenu(input: $input) {
      applied created updated unchanged ignoredColumns
      problems { row column VI: message(locale: VI) EN: message(locale: EN) }
      error { ...Refusal }
    }
  }`,
  [RefusalFields],
);
type Outcome = ResultOf<typeof ImportMenu>['importMenu'];

async function exportMenu(): Promise<void> {
  const reply = await send('query', MenuCsv, { locale: locale.value });
  if (reply instanceof Failure) warn(explain(reply));
  else downloadCsv(t('menu', 'thuc-don'), reply.menuCsv);
}

function Findings({ outcome }: { outcome: Outcome }): VNode {
  const { created, updated, unchanged, ignoredColumns, problems, error } = outcome;
  return (
    <>
      {error ? (
        <p class="notice bad">{say(error)}</p>
      ) : (
        <p class="chips">
          <Badge tone="good">{t(`${created} new`, `${created} món mới`)}</Badge>
          <Badge tone="wait">{t(`${updated} changed`, `${updated} thay đổi`)}</Badge>
          <Badge>{t(`${unchanged} as before`, `${unchanged} giữ nguyên`)}</Badge>
        </p>
      )}
      {ignoredColumns.length > 0 && (
        <small>{`${t('Ignored columns', 'Cột bị bỏ qua')}: ${ignoredColumns.join(', ')}`}</small>
      )}
      <div>
        {problems.map((problem, index) => (
          <Row
            key={index}
            title={[problem.row && `${t('Row', 'Dòng')} ${problem.row}`, problem.column].filter(Boolean).join(' · ')}
            detail={say(problem)}
          />
        ))}
      </div>
    </>
  );
}

function Import(): VNode {
  const [tried, setTried] = useState<{ csv: string; outcome: Outcome } | 'working'>();
  async function run(csv: string, dryRun: boolean): Promise<void> {
    setTried('working');
    // Not through `call`: a refused import still has its problems to show.
    const reply = await send('mutation', ImportMenu, { input: { csv, dryRun } });
    if (reply instanceof Failure) warn(explain(reply));
    setTried(reply instanceof Failure ? undefined : { csv, outcome: reply.importMenu });
  }
  if (tried === 'working') return <Spinner />;
  if (tried?.outcome.applied) return <p class="notice good">{t('The menu is updated.', 'Đã cập nhật thực đơn.')}</p>;
  return (
    <>
      <Field
        type="file"
        accept=".csv,.tsv,.txt"
        label={t(
          'A CSV file in UTF-8. Export the menu to see the columns.',
          'Tệp CSV UTF-8. Hãy xuất thực đơn để xem các cột.',
        )}
        onChange={({ currentTarget }) => currentTarget.files?.[0]?.text().then((csv) => run(csv, true))}
      />
      {tried && <Findings outcome={tried.outcome} />}
      {tried?.outcome.error === null && (
        <Button look="primary" onClick={() => run(tried.csv, false)}>
          {t('Apply', 'Áp dụng')}
        </Button>
      )}
    </>
  );
}

export function MenuFileButtons(): VNode {
  return (
    <>
      <Button onClick={exportMenu}>{t('Export', 'Xuất')}</Button>
      <Button onClick={() => ask(t('Import the menu', 'Nhập thực đơn'), () => <Import />)}>
        {t('Import', 'Nhập CSV')}
      </Button>
    </>
  );
}
