import { Fragment, type ReactNode } from 'react';
import { linkTo } from '../route';

export function StrategyLinks({ names }: { names: string[] }): ReactNode {
  return names.map((name, at) => (
    <Fragment key={name}>
      {at > 0 && ', '}
      <a className="whole" href={linkTo('strategy', name)}>
        {name}
      </a>
    </Fragment>
  ));
}
