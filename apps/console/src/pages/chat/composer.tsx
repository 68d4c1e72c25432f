import { useMutation } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import { api, newIdempotency } from '../../api/client';
import { refresh } from '../../api/queries';
import { words } from '../../language';
import { FailureNotice } from '../../ui/failure-notice';

const t = words({ answer: ['Write an answer', '답변 입력'], send: ['Send', '보내기'] });

export function Composer({ roomId: id }: { roomId: string }): ReactNode {
  // The key goes with the text: sent again unchanged, it is the same message.
  const [draft, setDraft] = useState(() => ({ text: '', header: newIdempotency() }));
  const write = (text: string): void => setDraft({ text, header: newIdempotency() });

  const { mutate, error, isPending } = useMutation({
    mutationFn: ({ text, header }: typeof draft) =>
      api.POST('/v1/chat/rooms/{id}/messages', { params: { path: { id }, header }, body: { text } }),
    onSuccess: () => {
      write('');
      void refresh();
    },
  });
  const ready = draft.text.trim() !== '' && !isPending;

  return (
    <form
      className="composer"
      onSubmit={(event) => {
        event.preventDefault();
        if (ready) mutate(draft);
      }}
    >
      {error && <FailureNotice error={error} />}
      <textarea
        aria-label={t.answer}
        placeholder={t.answer}
        value={draft.text}
        readOnly={isPending}
        onChange={({ target }) => write(target.value)}
        onKeyDown={(event) => {
          // While Hangul is being composed, Enter only ends the syllable.
          if (event.key !== 'Enter' || event.shiftKey || event.nativeEvent.isComposing) return;
          event.preventDefault();
          event.currentTarget.form!.requestSubmit();
        }}
      />
      <button className="button primary" aria-disabled={!ready}>
        {t.send}
      </button>
    </form>
  );
}
