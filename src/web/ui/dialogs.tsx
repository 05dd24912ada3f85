// Dialogs as promises. They are not the browser's modals, which would cover the toasts and the banners.
import { signal } from '@preact/signals';
import type { ComponentChildren, VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { t } from './language.ts';
import { Button } from './parts.tsx';

interface Dialog {
  title: string;
  body: ComponentChildren;
  close(): void;
}

export const dialogs = signal<readonly Dialog[]>([]);

/** Resolves with what the body passes to `done`, or with nothing if the dialog is closed. */
export function ask<Answer = void>(
  title: string,
  body: (done: (answer: Answer) => void) => ComponentChildren,
): Promise<Answer | undefined> {
  return new Promise((resolve) => {
    const done = (answer?: Answer): void => {
      dialogs.value = dialogs.value.filter((other) => other !== dialog);
      resolve(answer);
    };
    const dialog: Dialog = { title, body: body(done), close: () => done() };
    dialogs.value = [...dialogs.value, dialog];
  });
}

addEventListener('keydown', ({ key }) => key === 'Escape' && dialogs.value.at(-1)?.close());

function Sheet({ dialog, covered }: { dialog: Dialog; covered: boolean }): VNode {
  const element = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => element.current?.show(), []);
  return (
    <div class="backdrop" inert={covered}>
      <dialog ref={element} class="sheet" aria-label={dialog.title}>
        <header class="bar">
          <h2>{dialog.title}</h2>
          <Button look="quiet" icon="close" label={t('Close', 'Đóng')} onClick={dialog.close} />
        </header>
        {dialog.body}
      </dialog>
    </div>
  );
}

export function Dialogs(): VNode[] {
  return dialogs.value.map((dialog, index, all) => (
    <Sheet key={dialog} dialog={dialog} covered={index < all.length - 1} />
  ));
}
