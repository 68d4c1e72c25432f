import { X } from 'lucide-react';
import { useId, type ReactNode } from 'react';
import { createPortal } from 'react-dom';
import { words } from '../language';

const t = words({ close: ['Close', '닫기'] });

interface Props {
  title: string;
  wide?: boolean;
  onClose: () => void;
  children: ReactNode;
}

function open(dialog: HTMLDialogElement | null): void {
  dialog?.showModal();
}

/** Closes the dialog around an element. Unlike unmounting it, this returns the focus to where it was. */
export function closeDialogOf(element: Element | null): void {
  element?.closest('dialog')?.close();
}

/** Open for as long as it is rendered. The browser keeps the focus inside, and closes it on Escape. */
export function Dialog({ title, wide, onClose, children }: Props): ReactNode {
  const id = useId();
  return createPortal(
    <dialog
      ref={open}
      className={wide ? 'wide' : undefined}
      aria-labelledby={id}
      // React also delivers the event of a dialog that this one opened.
      onClose={({ target, currentTarget }) => target === currentTarget && onClose()}
    >
      <h2 id={id}>{title}</h2>
      {children}
      <button
        type="button"
        className="button icon close"
        aria-label={t.close}
        onClick={({ currentTarget }) => closeDialogOf(currentTarget)}
      >
        <X />
      </button>
    </dialog>,
    document.body,
  );
}
