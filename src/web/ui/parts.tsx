// The small pieces that screens are laid out with.
import type { ComponentChildren, VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { money } from './format.ts';
import { Icon, type IconName } from './icon.tsx';
import { t } from './language.ts';

export interface Parent {
  children?: ComponentChildren;
}
export type Tone = 'good' | 'wait' | 'bad' | 'plain';

interface ButtonProps extends Parent {
  look?: 'primary' | 'danger' | 'quiet';
  icon?: IconName;
  /** The name of a button that has only an icon. */
  label?: string;
  disabled?: boolean;
  /** While a promise that this returns is pending, the button takes no second tap. */
  onClick(): unknown;
}

export function Button({ look, icon, label, disabled, onClick, children }: ButtonProps): VNode {
  const [busy, setBusy] = useState(false);
  function click(): void {
    const work = onClick();
    if (!(work instanceof Promise)) return;
    setBusy(true);
    work.finally(() => setBusy(false));
  }
  return (
    <button type="button" class={`button ${look ?? ''}`} aria-label={label} disabled={disabled || busy} onClick={click}>
      {icon && <Icon name={icon} />}
      {children}
    </button>
  );
}

export function AddButton({ onClick }: Pick<ButtonProps, 'onClick'>): VNode {
  return (
    <Button look="primary" icon="plus" onClick={onClick}>
      {t('Add', 'Thêm')}
    </Button>
  );
}

export function EditButton({ name, onClick }: Pick<ButtonProps, 'onClick'> & { name: string }): VNode {
  return <Button icon="edit" label={`${t('Edit', 'Sửa')} ${name}`} onClick={onClick} />;
}

interface ChipProps extends Parent {
  pressed: boolean;
  disabled?: boolean;
  onClick(): void;
}

export function Chip({ pressed, disabled, onClick, children }: ChipProps): VNode {
  return (
    <button type="button" class="chip" aria-pressed={pressed} disabled={disabled} onClick={onClick}>
      {children}
    </button>
  );
}

interface ChoiceProps<Value> {
  options: readonly (readonly [value: Value, label: ComponentChildren])[];
  value: Value;
  onChange(value: Value): void;
}

export function Choice<Value>({ options, value, onChange }: ChoiceProps<Value>): VNode {
  return (
    <div class="chips">
      {options.map(([option, label]) => (
        <Chip key={option} pressed={option === value} onClick={() => onChange(option)}>
          {label}
        </Chip>
      ))}
    </div>
  );
}

export function Stepper({ onStep, children }: Parent & { onStep(change: 1 | -1): void }): VNode {
  return (
    <span class="stepper">
      <Button icon="minus" label={t('One less', 'Bớt một')} onClick={() => void onStep(-1)} />
      <output>{children}</output>
      <Button icon="plus" label={t('One more', 'Thêm một')} onClick={() => void onStep(1)} />
    </span>
  );
}

export function Badge({ tone = 'plain', children }: Parent & { tone?: Tone }): VNode {
  return <span class={`badge ${tone}`}>{children}</span>;
}

export function Spinner(): VNode {
  return <span class="spinner" role="progressbar" aria-label={t('Loading', 'Đang tải')} />;
}

export function Empty({ icon, children }: Parent & { icon: IconName }): VNode {
  return (
    <div class="empty">
      <Icon name={icon} />
      {children}
    </div>
  );
}

/** A line of a sum. One of nothing is left out, unless it is the result. */
export function Amount({ label, amount, result }: { label: string; amount: number; result?: boolean }): VNode | null {
  if (amount === 0 && !result) return null;
  return (
    <p class={result ? 'amount result' : 'amount'}>
      <span>{label}</span> <span>{money(amount)}</span>
    </p>
  );
}

export function Card({ title, actions, children }: Parent & { title: string; actions?: ComponentChildren }): VNode {
  return (
    <section class="card">
      <header class="bar">
        <h2>{title}</h2>
        {actions}
      </header>
      {children}
    </section>
  );
}

export function Row({ title, detail, children }: Parent & { title: string; detail?: ComponentChildren }): VNode {
  return (
    <div class="row">
      <div class="row-text">
        <strong>{title}</strong>
        <small>{detail}</small>
      </div>
      <div class="row-end">{children}</div>
    </div>
  );
}

/** The time now, for a component that is drawn again at this interval. */
export function useNow(intervalMs: number): number {
  const [, setTick] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => setTick(Date.now()), intervalMs);
    return () => clearInterval(timer);
  }, [intervalMs]);
  return Date.now();
}

/** Whether this long has passed since the component appeared. */
export function useElapsed(delayMs: number): boolean {
  const [elapsed, setElapsed] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setElapsed(true), delayMs);
    return () => clearTimeout(timer);
  }, [delayMs]);
  return elapsed;
}
