import { describeDecision, describePeriod, type WhatIf as Answer } from '@leadline/domain';
import { useMutation, useQuery } from '@tanstack/react-query';
import { useState, type ReactNode, type SubmitEvent } from 'react';
import { exact } from '../format';
import { useSeriesList } from '../queries';
import { useClient } from '../session';
import { Panel } from '../ui/panel';
import { Table } from '../ui/table';

function Outcome({ answer: { before, after, releases, topic } }: { answer: Answer }): ReactNode {
  const supposed = releases.flatMap(({ series, period, frequency, value }) =>
    value === null ? [] : `${series} is ${exact(value)} ${describePeriod(period, frequency)}`,
  );
  const rows = [{ when: 'On all that is known', decision: before }];
  if (supposed.length > 0) rows.push({ when: `If ${supposed.join(' and ')}`, decision: after });
  return (
    <Table
      rows={rows}
      columns={[
        { head: 'Case', cell: ({ when }) => when, kind: 'prose' },
        { head: 'As of', cell: ({ decision }) => decision.asOf },
        {
          head: 'The signal would be',
          cell: ({ decision }) => describeDecision(decision, topic).advice,
          kind: 'prose',
        },
      ]}
    />
  );
}

/** A field for each input's next release, and the decision that would follow. */
export function WhatIf({ name, inputs }: { name: string; inputs: string[] }): ReactNode {
  const client = useClient();
  const stored = useSeriesList().data?.filter((series) => inputs.includes(series.name)) ?? [];
  const { mutate, data, error, isPending } = useMutation({
    mutationFn: (set: Record<string, number>) => client.whatIf(name, { set }),
  });
  // An answer may need models to be fitted, so the first one waits until someone turns to the form.
  const [isInUse, setInUse] = useState(false);
  const today = useQuery({
    queryKey: ['what if', name],
    queryFn: ({ signal }) => client.whatIf(name, {}, signal),
    enabled: isInUse,
  }).data;
  const hint = (series: string): string | undefined => {
    const last = today?.releases.find((release) => release.series === series)?.last;
    return last === undefined ? undefined : `last ${exact(last)}`;
  };
  const ask = (event: SubmitEvent<HTMLFormElement>): void => {
    event.preventDefault();
    const filled = [...new FormData(event.currentTarget)].filter(([, value]) => value !== '');
    mutate(Object.fromEntries(filled.map(([series, value]) => [series, Number(value)])));
  };
  return (
    <Panel
      title="What if"
      units="the next release comes in at a given value"
      note="Leave every field empty to see what the signal would be today. Nothing is published or stored."
    >
      <form className="choices scroller" onSubmit={ask} onFocus={() => setInUse(true)}>
        {stored.map((series) => (
          <label key={series.name} title={series.description ?? undefined}>
            {series.name}
            <input type="number" step="any" name={series.name} placeholder={hint(series.name)} />
          </label>
        ))}
        <button disabled={isPending}>Work it out</button>
      </form>
      <div role="status">
        {isPending && <p className="quiet">Working…</p>}
        {error && <p className="trouble">{error.message}</p>}
        {data && <Outcome answer={data} />}
      </div>
    </Panel>
  );
}
