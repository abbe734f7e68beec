import { listCauses, type Explanation, type Signal } from '@leadline/domain';
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { figure, signed } from '../format';
import { useClient } from '../session';
import { Bar } from '../ui/bar';
import { Loaded } from '../ui/loaded';
import { Panel } from '../ui/panel';
import { numbers, Table } from '../ui/table';

type Cause = ReturnType<typeof listCauses>[number];

function describeInputs({ inputs }: Explanation): string {
  const each = inputs.map(
    ({ name, previousValue, value }) => `${name} from ${figure(previousValue)} to ${figure(value)}`,
  );
  return `Inputs: ${each.join('; ')}.`;
}

function Causes({ explanation }: { explanation: Explanation }): ReactNode {
  const { measure, value, previousValue, previousAsOf } = explanation;
  if (previousValue === null) return <p className="empty">There is no earlier decision to compare with.</p>;
  const causes = listCauses(explanation);
  const largest = Math.max(...causes.map(({ effect }) => Math.abs(effect)));
  return (
    <>
      <p>
        The {measure} went from <b>{figure(previousValue)}</b> on {previousAsOf} to <b>{figure(value)}</b>.
      </p>
      <Table
        rows={causes}
        columns={[
          { head: 'Cause', cell: ({ cause }) => cause, kind: 'prose' },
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
    <Panel title="Why it moved" units={`signal of ${asOf}`} span={3} note={query.data && describeInputs(query.data)}>
      <Loaded query={query}>{(explanation) => <Causes explanation={explanation} />}</Loaded>
    </Panel>
  );
}
