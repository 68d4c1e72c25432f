import { useMutation } from '@tanstack/react-query';
import type { LucideIcon } from 'lucide-react';
import { useEffect, useRef, useState, type ReactNode } from 'react';
import { newIdempotency, type Idempotency } from '../api/client';
import { refresh } from '../api/queries';
import { Refusal } from '../api/refusal';
import { words } from '../language';
import { terms } from '../terms';
import { closeDialogOf, Dialog } from './dialog';
import { Entries } from './entries';
import { FailureNotice } from './failure-notice';
import { FormFailure } from './fields';
import { toast } from './toasts';

const t = words({ back: ['Back', '돌아가기'] });

interface Props {
  label: string;
  icon?: LucideIcon;
  tone?: 'primary' | 'danger';
  /** The dialog's heading and its button, where they differ from the label. */
  title?: string;
  confirm?: string;
  /** What will happen. */
  explanation?: string;
  done?: string;
  onOpen?: () => void;
  run: (entries: Entries, header: Idempotency) => Promise<unknown>;
  /** The form's fields. */
  children?: ReactNode;
}

/** A button that asks in a dialog, with or without fields, before it changes anything. */
export function Action(props: Props): ReactNode {
  const { label, icon: Icon, tone = '', title = label, onOpen } = props;
  const [open, setOpen] = useState(false);
  // A key outlives its dialog until it is known to be spent, since a step with no answer may still have happened.
  const [unspent, setUnspent] = useState(newIdempotency);
  const spend = (header: Idempotency): void =>
    setUnspent((current) => (current === header ? newIdempotency() : current));

  return (
    <>
      <button
        type="button"
        className={`button ${tone}`}
        onClick={() => {
          onOpen?.();
          setOpen(true);
        }}
      >
        {Icon && <Icon />}
        {label}
      </button>
      {open && (
        <Dialog title={title} onClose={() => setOpen(false)}>
          <ActionForm {...props} unspent={unspent} spend={spend} />
        </Dialog>
      )}
    </>
  );
}

function ActionForm({
  label,
  tone,
  confirm = label,
  explanation,
  done = terms.done,
  run,
  children,
  unspent,
  spend,
}: Props & { unspent: Idempotency; spend: (header: Idempotency) => void }): ReactNode {
  const form = useRef<HTMLFormElement>(null);
  // One key for as long as the dialog is open, even if a late answer to an earlier dialog spends it.
  const [header] = useState(unspent);
  // However the dialog ends, since a step whose answer was lost may have happened.
  useEffect(() => () => void refresh(), []);
  const { mutate, error, isPending } = useMutation({
    mutationFn: (entries: Entries) => run(entries, header),
    onSuccess: () => {
      spend(header);
      toast(done);
      if (form.current) closeDialogOf(form.current);
      else void refresh();
    },
    onError: (failure) => {
      if (failure instanceof Refusal && failure.problem.code === 'idempotency_key_reused') spend(header);
    },
  });

  return (
    <form
      ref={form}
      className="form"
      onSubmit={(event) => {
        event.preventDefault();
        if (!isPending) mutate(new Entries(event.currentTarget));
      }}
    >
      {explanation && <p className="muted">{explanation}</p>}
      <FormFailure value={error}>{children}</FormFailure>
      {error && <FailureNotice error={error} />}
      <footer className="row end">
        <button type="button" className="button" onClick={() => closeDialogOf(form.current)}>
          {t.back}
        </button>
        <button className={`button primary ${tone ?? ''}`} aria-disabled={isPending}>
          {confirm}
        </button>
      </footer>
    </form>
  );
}

/** A button for a step that is harmless, and so needs no question. */
export function QuickAction({
  label,
  icon: Icon,
  tone,
  done,
  run,
}: Pick<Props, 'label' | 'icon' | 'tone' | 'done'> & { run: () => Promise<unknown> }): ReactNode {
  const { mutate, error, reset, isPending } = useMutation({
    mutationFn: run,
    onSuccess: () => {
      if (done) toast(done);
      void refresh();
    },
  });
  return (
    <>
      <button
        type="button"
        className={`button ${tone ?? ''}`}
        aria-disabled={isPending}
        onClick={() => isPending || mutate()}
      >
        {Icon && <Icon />}
        {label}
      </button>
      {error && (
        <Dialog title={label} onClose={reset}>
          <FailureNotice error={error} />
        </Dialog>
      )}
    </>
  );
}
