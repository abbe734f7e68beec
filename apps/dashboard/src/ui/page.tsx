import type { ReactNode } from 'react';

interface Props {
  title: string;
  about?: ReactNode;
  actions?: ReactNode;
  children: ReactNode;
}

export function Page({ title, about, actions, children }: Props): ReactNode {
  return (
    <>
      <title>{`${title} · Leadline`}</title>
      <div className="heading">
        <h1>{title}</h1>
        <p>{about}</p>
        {actions}
      </div>
      {children}
    </>
  );
}
