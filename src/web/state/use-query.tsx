import type { AnyVariables } from '@urql/core';
import type { TadaDocumentNode } from 'gql.tada';
import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { Failure, query } from '../api/client.ts';
import { online } from '../api/socket.ts';
import { Empty, Spinner } from '../ui/parts.tsx';
import { explain } from './act.ts';

/** For what has no subscription. Half a minute is fresh enough for reports and lists. */
const REFRESH_MS = 30_000;

interface Asked<Result> {
  data: Result | undefined;
  /** What to draw while there is no data. */
  placeholder: VNode;
  reload(): void;
}

/** Asks again when the variables or `revision` change, and on reconnecting. Only the latest question's answer counts. */
export function useQuery<Result, Variables extends AnyVariables>(
  document: TadaDocumentNode<Result, Variables>,
  variables: NoInfer<Variables>,
  revision?: unknown,
): Asked<Result> {
  const question = JSON.stringify(variables);
  const [last, setLast] = useState<{ question: string; reply: Result | Failure }>();
  const [round, setRound] = useState(0);
  const reload = (): void => setRound((count) => count + 1);
  useEffect(() => {
    let wanted = true;
    query(document, variables, () => wanted).then((reply) => wanted && setLast({ question, reply }));
    const timer = setTimeout(reload, REFRESH_MS);
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [document, question, revision, round, online.value]);
  const reply = last?.question === question ? last.reply : undefined;
  return reply instanceof Failure
    ? { data: undefined, placeholder: <Empty icon="alert">{explain(reply)}</Empty>, reload }
    : { data: reply, placeholder: <Spinner />, reload };
}
