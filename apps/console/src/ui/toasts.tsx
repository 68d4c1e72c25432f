import { CircleCheck } from 'lucide-react';
import { useEffect, useState, type ReactNode } from 'react';

const SHOWN_MS = 4000;

let show: ((toast: { text: string }) => void) | undefined;

/** Confirms a step that succeeded. A failure is shown where it happened, and stays. */
export function toast(text: string): void {
  show?.({ text });
}

export function Toasts(): ReactNode {
  const [latest, setLatest] = useState<{ text: string }>();
  useEffect(() => {
    show = setLatest;
    const timer = setTimeout(() => setLatest(undefined), SHOWN_MS);
    return () => clearTimeout(timer);
  }, [latest]);

  return (
    <output className="toasts">
      {latest && (
        <span>
          <CircleCheck />
          {latest.text}
        </span>
      )}
    </output>
  );
}
