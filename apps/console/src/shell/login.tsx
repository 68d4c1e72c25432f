import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { logIn } from '../api/session';
import { words } from '../language';
import { Entries } from '../ui/entries';
import { FailureNotice } from '../ui/failure-notice';
import { Field } from '../ui/fields';
import { Brand } from './brand';
import { Preferences } from './preferences';

const t = words({
  title: ['Staff login', '직원 로그인'],
  email: ['Email', '이메일'],
  password: ['Password', '비밀번호'],
  logIn: ['Log in', '로그인'],
  noAccount: ['To create an account, run', '계정을 만드는 명령:'],
});

export function Login(): ReactNode {
  const { mutate, error, isPending } = useMutation({
    mutationFn: (entries: Entries) => logIn(entries.text('email')!, entries.all('password')[0]!),
  });
  return (
    <main className="login">
      <Brand />
      <form
        className="card form"
        onSubmit={(event) => {
          event.preventDefault();
          if (!isPending) mutate(new Entries(event.currentTarget));
        }}
      >
        <h1>{t.title}</h1>
        <Field name="email" label={t.email} type="email" autoComplete="username" />
        <Field name="password" label={t.password} type="password" autoComplete="current-password" />
        {error && <FailureNotice error={error} />}
        <button className="button primary" aria-disabled={isPending}>
          {t.logIn}
        </button>
      </form>
      <small>
        {t.noAccount} <code>openrun staff create</code>
      </small>
      <div className="row">
        <Preferences />
      </div>
    </main>
  );
}
