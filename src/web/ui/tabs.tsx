import type { VNode } from 'preact';
import { go } from '../state/route.ts';
import { t, type Wording } from './language.ts';
import { Choice } from './parts.tsx';

export type Tab = [path: string, name: Wording, View: () => VNode];

/** The tab is part of the route, so a reload and the back button keep it. */
export function Tabs({ base, tabs, detail }: { base: string; tabs: [Tab, ...Tab[]]; detail: string }): VNode {
  const [shown, , View] = tabs.find(([path]) => path === detail) ?? tabs[0];
  return (
    <>
      <div class="tabs">
        <Choice
          options={tabs.map(([path, name]) => [path, t(...name)])}
          value={shown}
          onChange={(path) => go(`${base}/${path}`)}
        />
      </div>
      <View />
    </>
  );
}
