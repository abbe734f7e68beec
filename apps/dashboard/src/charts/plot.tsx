import { useState, type ReactNode } from 'react';
import { Canvas } from './canvas';
import { Numbers } from './numbers';
import { usePalette } from './palette';
import { plotOption, type PlotSpec, type Trace } from './plot-option';

const YEAR_MILLISECONDS = 365.25 * 86_400_000;
const RANGES = [1, 5, 10, Infinity];

/** The first and last instant of traces that are in time order. */
function timeExtent(traces: Trace[]): [number, number] {
  const ends = traces.flatMap(({ points }) => [...points.slice(0, 1), ...points.slice(-1)]);
  const instants = ends.map(([date]) => Date.parse(String(date)));
  return [Math.min(...instants), Math.max(...instants)];
}

function cropTo(spec: PlotSpec, min: number, max: number): PlotSpec {
  const [from, to] = [min, max].map((instant) => new Date(instant).toISOString().slice(0, 10));
  const crop = (trace: Trace): Trace => ({
    ...trace,
    points: trace.points.filter(([date]) => date >= from && date <= to),
  });
  const fan: PlotSpec['fan'] = spec.fan && [crop(spec.fan[0]), crop(spec.fan[1])];
  return { ...spec, traces: spec.traces.map(crop), fan, x: { type: 'time', min, max } };
}

/** Lines, bars or dots, with a legend that hides them and, over time, a choice of range. */
export function Plot({
  height = 240,
  firstRange = Infinity,
  ...whole
}: PlotSpec & { height?: number; firstRange?: number }): ReactNode {
  const palette = usePalette();
  const [hidden, setHidden] = useState<string[]>([]);
  const [chosenYears, setYears] = useState(firstRange);
  if (whole.traces.every(({ points }) => points.length === 0)) return <p className="empty">Nothing to draw yet.</p>;

  const [first, last] = whole.x ? [0, 0] : timeExtent(whole.traces);
  const until = whole.until === undefined ? last : Date.parse(whole.until);
  const ranges = RANGES.filter((range) => range === Infinity || range * YEAR_MILLISECONDS < until - first);
  const years = ranges.includes(chosenYears) ? chosenYears : Infinity;
  const end = years === Infinity ? last : until;
  const spec = first < last ? cropTo(whole, Math.max(first, end - years * YEAR_MILLISECONDS), end) : whole;
  const coloured = [...new Set(spec.traces.filter(({ neutral }) => !neutral).map(({ name }) => name))];
  const traces = spec.traces.map((trace) => ({
    ...trace,
    colour: trace.neutral ? palette.neutral : palette.lines[coloured.indexOf(trace.name) % palette.lines.length],
  }));
  const toggle = (name: string): void =>
    setHidden(hidden.includes(name) ? hidden.filter((other) => other !== name) : [...hidden, name]);
  const option = plotOption(
    spec,
    traces.filter(({ name }) => !hidden.includes(name)),
    palette,
  );

  return (
    <div className="plot">
      <div className="legend">
        {[...new Map(traces.map(({ name, colour }) => [name, colour]))].map(([name, background]) => (
          <button key={name} aria-pressed={!hidden.includes(name)} onClick={() => toggle(name)}>
            <i style={{ background }} />
            {name}
          </button>
        ))}
        {spec.shading?.knownTo !== undefined && (
          <span>
            <i className="band" style={{ background: palette.band }} />
            {spec.shading.name}, known to {spec.shading.knownTo.slice(0, 7)}
          </span>
        )}
        <span className="ranges">
          {ranges.length > 1 &&
            ranges.map((range) => (
              <button key={range} aria-pressed={range === years} onClick={() => setYears(range)}>
                {range === Infinity ? 'Max' : `${range}Y`}
              </button>
            ))}
        </span>
      </div>
      <Canvas option={option} height={height} />
      <Numbers {...spec} />
    </div>
  );
}
