import type { TooltipComponentOption } from 'echarts/components';

export interface TooltipRow {
  name: string;
  value: string;
  colour?: string;
}

const MOST_ROWS = 14;

function element(tag: string, ...children: (Node | string)[]): HTMLElement {
  const created = document.createElement(tag);
  created.append(...children);
  return created;
}

/** Built from text nodes. ECharts would read a string as HTML, and names come from users' files. */
export function buildTooltip(title: string, rows: TooltipRow[]): HTMLElement {
  const lines = rows.slice(0, MOST_ROWS).map(({ name, value, colour = 'transparent' }) => {
    const swatch = element('i');
    swatch.style.background = colour;
    return element('p', swatch, element('span', name), element('b', value));
  });
  return element('div', element('strong', title), ...lines);
}

export const TOOLTIP: TooltipComponentOption = {
  className: 'tooltip',
  confine: true,
  transitionDuration: 0,
  backgroundColor: 'var(--panel)',
  padding: [6, 8],
  textStyle: { color: 'var(--text)', fontSize: 12 },
};
