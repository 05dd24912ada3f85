import type { ComponentChildren, InputHTMLAttributes, TextareaHTMLAttributes, VNode } from 'preact';
import { useState } from 'preact/hooks';
import { ask } from './dialogs.tsx';
import { number } from './format.ts';
import type { Parent } from './parts.tsx';

/** What was entered, by the fields' names. */
export class Entries {
  readonly #data: FormData;

  constructor(form: HTMLFormElement) {
    this.#data = new FormData(form);
  }

  text(name: string): string {
    return String(this.#data.get(name) ?? '').trim();
  }

  optional(name: string): string | null {
    return this.text(name) || null;
  }

  all(name: string): string[] {
    return this.#data.getAll(name).map((value) => String(value).trim());
  }

  money(name: string): number {
    return parseMoney(this.text(name));
  }

  /** Vietnamese keyboards give a comma. */
  decimal(name: string): number {
    return Number(this.text(name).replace(',', '.'));
  }

  checked(name: string): boolean {
    return this.#data.has(name);
  }
}

export function parseMoney(text: string): number {
  return Number(text.replace(/\D/g, ''));
}

interface FormProps extends Parent {
  action: string;
  disabled?: boolean;
  onSubmit(entries: Entries): unknown;
}

export function Form({ action, disabled, onSubmit, children }: FormProps): VNode {
  const [busy, setBusy] = useState(false);
  async function submit(form: HTMLFormElement): Promise<void> {
    if (busy || disabled) return;
    setBusy(true);
    try {
      await onSubmit(new Entries(form));
    } finally {
      setBusy(false);
    }
  }
  return (
    <form
      class="stack"
      autocomplete="off"
      onSubmit={(event) => {
        event.preventDefault();
        submit(event.currentTarget);
      }}
    >
      {children}
      <button type="submit" class="button primary large" disabled={busy || disabled}>
        {action}
      </button>
    </form>
  );
}

/** A form in a dialog. It stays open, as it was filled in, until `submit` gives something other than null. */
export function askForm<Answer>(
  title: string,
  action: string,
  fields: ComponentChildren,
  submit: (entries: Entries) => Answer | null | Promise<Answer | null>,
): Promise<Answer | undefined> {
  return ask<Answer>(title, (done) => (
    <Form
      action={action}
      onSubmit={async (entries) => {
        const answer = await submit(entries);
        if (answer !== null) done(answer);
      }}
    >
      {fields}
    </Form>
  ));
}

type FieldProps = { label: string } & InputHTMLAttributes<HTMLInputElement>;

export function Field({ label, ...input }: FieldProps): VNode {
  return (
    <label class={input.type === 'checkbox' ? 'check' : 'field'}>
      <span>{label}</span>
      <input {...input} />
    </label>
  );
}

export function DecimalField(props: FieldProps): VNode {
  return <Field inputMode="decimal" pattern="\d+([.,]\d{1,3})?" {...props} />;
}

export function PercentField({ initial, ...field }: { label: string; name: string; initial: number }): VNode {
  return <DecimalField {...field} pattern="100|\d{1,2}([.,]\d{1,2})?" defaultValue={number(initial)} required />;
}

export function LinesField({ label, ...area }: { label: string } & TextareaHTMLAttributes<HTMLTextAreaElement>): VNode {
  return (
    <label class="field">
      <span>{label}</span>
      <textarea rows={3} {...area} />
    </label>
  );
}

interface MoneyProps {
  label: string;
  name?: string;
  required?: boolean;
  placeholder?: string;
  value?: number | null;
  onChange?(amount: number | null): void;
}

/** Groups the thousands as they are typed, since a missing zero is the commonest slip with đồng. */
export function MoneyField({ value = null, onChange, ...field }: MoneyProps): VNode {
  const [own, setOwn] = useState(value);
  const amount = onChange ? value : own;
  const shown = (typed: number | null): string => (typed === null ? '' : number(typed));
  return (
    <Field
      {...field}
      inputMode="numeric"
      maxLength={15}
      value={shown(amount)}
      onInput={({ currentTarget }) => {
        const typed = /\d/.test(currentTarget.value) ? parseMoney(currentTarget.value) : null;
        const fromEnd = currentTarget.value.length - (currentTarget.selectionStart ?? 0);
        currentTarget.value = shown(typed);
        // Setting the text moves the caret to its end, where the next digit would multiply the amount by ten.
        const caret = Math.max(0, currentTarget.value.length - fromEnd);
        currentTarget.setSelectionRange(caret, caret);
        (onChange ?? setOwn)(typed);
      }}
    />
  );
}

interface OptionsProps {
  label: string;
  name: string;
  options: readonly (readonly [value: string, label: string])[];
}

/** One of several. With no `initial`, the person has to choose. */
export function Options({ initial, ...chips }: OptionsProps & { initial?: string }): VNode {
  return <Chips {...chips} type="radio" initial={[initial]} />;
}

export function Checks(props: OptionsProps & { initial: string[] }): VNode {
  return <Chips {...props} type="checkbox" />;
}

function Chips(props: OptionsProps & { type: 'radio' | 'checkbox'; initial: (string | undefined)[] }): VNode {
  const { label, name, options, type, initial } = props;
  return (
    <fieldset class="chips wrap">
      <legend>{label}</legend>
      {options.map(([value, text]) => (
        <label key={value} class="chip">
          <input
            type={type}
            name={name}
            value={value}
            defaultChecked={initial.includes(value)}
            required={type === 'radio'}
          />
          {text}
        </label>
      ))}
    </fieldset>
  );
}
