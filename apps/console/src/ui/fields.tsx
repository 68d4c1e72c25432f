import { createContext, use, useId, type ComponentProps, type ReactNode } from 'react';
import { parseAmount, typeAmount } from '../amounts';
import { Refusal } from '../api/refusal';
import { toWallClock } from '../clock';
import { words } from '../language';
import { shop } from '../shop';

const t = words({
  optional: ['optional', '선택'],
  amountLike: [
    (example: string) => `Enter an amount such as ${example}.`,
    (example) => `${example} 형식으로 입력하세요.`,
  ],
});

/** The form's last failure, from which each field takes what concerns it. */
export const FormFailure = createContext<Error | null>(null);

interface Props extends ComponentProps<'input'> {
  name: string;
  label: string;
  hint?: string;
  optional?: boolean;
}

export function Field({ label, hint, optional, ...input }: Props): ReactNode {
  const id = useId();
  const failure = use(FormFailure);
  const refused =
    failure instanceof Refusal && failure.problem.errors?.find(({ field }) => field === input.name);
  const note = refused ? refused.message : hint;
  return (
    <div className="field">
      <label htmlFor={id}>
        {label} {optional && <small>{t.optional}</small>}
      </label>
      <input
        id={id}
        required={!optional}
        autoComplete="off"
        aria-invalid={Boolean(refused)}
        aria-describedby={note && `${id}-note`}
        {...input}
      />
      {note && <small id={`${id}-note`}>{note}</small>}
    </div>
  );
}

/** Typed as people write prices: dollars, not cents. */
export function MoneyField({ label, amount, ...field }: Props & { amount?: number }): ReactNode {
  const digits = shop.currencyDigits;
  return (
    <Field
      {...field}
      label={`${label} (${shop.currency})`}
      inputMode="decimal"
      defaultValue={amount === undefined ? undefined : typeAmount(amount, digits)}
      onChange={({ target }) => {
        const readable = target.value === '' || parseAmount(target.value, digits) !== undefined;
        target.setCustomValidity(readable ? '' : t.amountLike(typeAmount(12_500, digits)));
      }}
    />
  );
}

/** On the shop's clock, wherever the browser is. */
export function TimeField({ at, ...field }: Props & { at?: string | null }): ReactNode {
  return (
    <Field
      {...field}
      type="datetime-local"
      optional
      hint={shop.timeZone}
      defaultValue={at ? toWallClock(at) : undefined}
    />
  );
}

export function TextArea({ label, name }: { label: string; name: string }): ReactNode {
  const id = useId();
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      <textarea id={id} name={name} required rows={4} />
    </div>
  );
}

export function Select({
  label,
  name,
  options,
}: {
  label: string;
  name: string;
  options: Record<string, string>;
}): ReactNode {
  const id = useId();
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      <select id={id} name={name}>
        {Object.entries(options).map(([value, text]) => (
          <option key={value} value={value}>
            {text}
          </option>
        ))}
      </select>
    </div>
  );
}

export function Checkbox({ label, ...input }: ComponentProps<'input'> & { label: string }): ReactNode {
  return (
    <label className="checkbox">
      <input type="checkbox" {...input} />
      {label}
    </label>
  );
}
