import type { Explanation, Signal } from '@leadline/domain';
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { count, figure, signed } from '../format';
import { useClient } from '../session';
import { Bar } from '../ui/bar';
import { Loaded } from '../ui/loaded';
import { Panel } from '../ui/panel';
import { numbers, Table } from '../ui/table';

interface Cause {
  name: string;
  effect: number;
  value?: number | null;
  previousValue?: number | null;
}

function releasesOf({ releases }: Explanation): string {
  const each = releases.map(({ series, newPeriods, revisedPeriods }) => {
    const parts = [
      newPeriods > 0 && count(newPeriods, 'new period'),
      revisedPeriods > 0 && `${revisedPeriods} revised`,
    ];
    return `${series} (${parts.filter(Boolean).join(', ')})`;
  });
  return each.length === 0 ? 'Nothing was released in between.' : `Released in between: ${each.join(', ')}.`;
}

function Causes({ explanation }: { explanation: Explanation }): ReactNode {
  const { measure, value, previousValue, previousAsOf, inputs, refitEffect, jointEffect } = explanation;
  if (previousValue === null) return <p className="empty">There is no earlier decision to compare with.</p>;
  const causes: Cause[] = [
    ...inputs.toSorted((a, b) => Math.abs(b.effect) - Math.abs(a.effect)),
    { name: 'New parameters', effect: refitEffect },
    { name: 'Inputs together', effect: jointEffect },
  ];
  const largest = Math.max(...causes.map(({ effect }) => Math.abs(effect)));
  return (
    <>
      <p>
        The {measure} went from <b>{figure(previousValue)}</b> on {previousAsOf} to <b>{figure(value)}</b>.
      </p>
      <Table
        rows={causes}
        columns={[
          { head: 'Cause', cell: ({ name }) => name },
          numbers<Cause>('Before', (cause) => figure(cause.previousValue)),
          numbers<Cause>('After', (cause) => figure(cause.value)),
          numbers<Cause>('Effect', ({ effect }) => (
            <>
              {signed(effect)} <Bar share={effect / largest} centred />
            </>
          )),
        ]}
      />
    </>
  );
}

export function WhyItMoved({ signal: { id, asOf } }: { signal: Signal }): ReactNode {
  const client = useClient();
  const query = useQuery({
    queryKey: ['explanation', id],
    queryFn: ({ signal }) => client.explanation(id, signal),
    staleTime: Infinity,
  });
  return (
    <Panel title="Why it moved" units={`signal of ${asOf}`} span={3} note={query.data && releasesOf(query.data)}>
      <Loaded query={query}>{(explanation) => <Causes explanation={explanation} />}</Loaded>
    </Panel>
  );
}
