import { signal } from '@preact/signals';
import type { VNode } from 'preact';
import { Icon } from './icon.tsx';

const SHOWN_MS = 7000;

const warnings = signal<readonly string[]>([]);

function dismiss(text: string): void {
  warnings.value = warnings.value.filter((other) => other !== text);
}

export function warn(text: string): void {
  if (warnings.value.includes(text)) return;
  warnings.value = [...warnings.value, text];
  setTimeout(() => dismiss(text), SHOWN_MS);
}

export function Toasts(): VNode {
  return (
    <div class="toasts" role="alert">
      {warnings.value.map((text) => (
        <button key={text} type="button" class="toast" onClick={() => dismiss(text)}>
          <Icon name="alert" />
          {text}
        </button>
      ))}
    </div>
  );
}
