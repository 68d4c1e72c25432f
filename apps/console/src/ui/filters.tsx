import { Search } from 'lucide-react';
import { useId, type ReactNode } from 'react';
import { useSearchParams } from 'wouter';
import { terms } from '../terms';

/** A value kept in the address, so that a view can be reloaded and shared. */
export function useParam(name: string): [string | undefined, (value?: string) => void] {
  const [params, setParams] = useSearchParams();
  const set = (value?: string): void => {
    const next = new URLSearchParams(location.search);
    if (value) next.set(name, value);
    else next.delete(name);
    setParams(next, { replace: true });
  };
  return [params.get(name) || undefined, set];
}

export interface Choice<Value extends string> {
  options: Record<Value, string>;
  value: Value;
  set: (value: Value) => void;
}

/** One of `options`, kept in the address. The first is the default. */
export function useChoice<Value extends string>(name: string, options: Record<Value, string>): Choice<Value> {
  const [given, set] = useParam(name);
  const values = Object.keys(options) as Value[];
  return {
    options,
    value: values.find((value) => value === given) ?? values[0]!,
    set: (value) => set(value === values[0] ? undefined : value),
  };
}

export function unlessAll<Value extends string>(value: Value): Exclude<Value, 'all'> | undefined {
  return value === 'all' ? undefined : (value as Exclude<Value, 'all'>);
}

export function Segments<Value extends string>({
  label,
  choice,
}: {
  label: string;
  choice: Choice<Value>;
}): ReactNode {
  const name = useId();
  return (
    <div className="segments" role="radiogroup" aria-label={label}>
      {(Object.keys(choice.options) as Value[]).map((value) => (
        <label key={value}>
          <input
            type="radio"
            name={name}
            checked={value === choice.value}
            onChange={() => choice.set(value)}
          />
          {choice.options[value]}
        </label>
      ))}
    </div>
  );
}

export function Dropdown<Value extends string>({
  label,
  choice,
}: {
  label: string;
  choice: Choice<Value>;
}): ReactNode {
  return (
    <select
      aria-label={label}
      value={choice.value}
      onChange={({ target }) => choice.set(target.value as Value)}
    >
      {Object.entries<string>(choice.options).map(([value, text]) => (
        <option key={value} value={value}>
          {text}
        </option>
      ))}
    </select>
  );
}

/** Sets the address's `q` on Enter, and when emptied. */
export function SearchBox({ label }: { label: string }): ReactNode {
  const [q, setQ] = useParam('q');
  return (
    <div className="search">
      <Search />
      <input
        type="search"
        aria-label={label}
        placeholder={label}
        // Follows the address when a link changes it.
        ref={(input) => {
          if (input && input !== document.activeElement) input.value = q ?? '';
        }}
        onKeyDown={({ key, currentTarget }) => key === 'Enter' && setQ(currentTarget.value.trim())}
        onBlur={({ target }) => target.value.trim() !== (q ?? '') && setQ(target.value.trim())}
        onChange={({ target }) => target.value === '' && setQ(undefined)}
      />
    </div>
  );
}

/** Sets the address's `from` and `to`, which are days of the shop. */
export function DayRange(): ReactNode {
  const [from, setFrom] = useParam('from');
  const [to, setTo] = useParam('to');
  return (
    <div className="days">
      <input
        type="date"
        aria-label={terms.from}
        defaultValue={from}
        max={to}
        onChange={({ target }) => setFrom(target.value)}
      />
      –
      <input
        type="date"
        aria-label={terms.to}
        defaultValue={to}
        min={from}
        onChange={({ target }) => setTo(target.value)}
      />
    </div>
  );
}
