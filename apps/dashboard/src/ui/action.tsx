import type { ReactNode } from 'react';
import { commandLine } from '../format';

interface Props {
  onAct: () => void;
  disabled?: boolean;
  children: ReactNode;
}

/** A button that changes something. A double click counts once, even if the first click puts another button in its place. */
export function Action({ onAct, disabled, children }: Props): ReactNode {
  return (
    <button disabled={disabled} onClick={({ detail }) => detail <= 1 && onAct()}>
      {children}
    </button>
  );
}

/** Stands where a reader lacks an action. `to` completes "To ...", and `command` does the same from a terminal. */
export function OperatorsOnly({ to, command }: { to: string; command?: string[] }): ReactNode {
  return (
    <span className="quiet">
      To {to},{' '}
      {command && (
        <>
          run <code>{commandLine(...command)}</code>, or{' '}
        </>
      )}
      sign in with a key from <code>leadline keys create --role operator</code>
    </span>
  );
}
