import type { ReactNode } from 'react';
import { store } from '../stored';
import { Notice } from '../ui/notice';

export function SignIn({ refusal }: { refusal?: string }): ReactNode {
  return (
    <main className="sign-in">
      <title>Sign in · Leadline</title>
      <form className="panel" action={(form) => store('key', (form.get('key') as string).trim())}>
        <h1>Sign in to Leadline</h1>
        {refusal !== undefined && <Notice tone="bad">{refusal}</Notice>}
        <p>
          Open the link that <code>leadline serve</code> printed, or paste a key from{' '}
          <code>leadline keys create --role reader</code>.
        </p>
        <label>
          API key
          <input name="key" type="password" autoComplete="off" pattern="\s*[!-~]+\s*" required autoFocus />
        </label>
        <button>Sign in</button>
      </form>
    </main>
  );
}
