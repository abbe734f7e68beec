import { BarChart, HeatmapChart, LineChart, ScatterChart } from 'echarts/charts';
import { GridComponent, MarkAreaComponent, TooltipComponent, VisualMapContinuousComponent } from 'echarts/components';
import { init, use as register, type EChartsCoreOption, type EChartsType } from 'echarts/core';
import { LabelLayout } from 'echarts/features';
import { CanvasRenderer } from 'echarts/renderers';
import { use, useEffect, useRef, type ReactNode } from 'react';
import { TitleContext } from '../ui/panel';

register([BarChart, HeatmapChart, LineChart, ScatterChart, CanvasRenderer, LabelLayout]);
register([GridComponent, MarkAreaComponent, TooltipComponent, VisualMapContinuousComponent]);

const COMMON = { animation: false, useUTC: true, textStyle: { fontFamily: 'system-ui, sans-serif' } };

export function Canvas({ option, height }: { option: EChartsCoreOption; height: number }): ReactNode {
  const box = useRef<HTMLDivElement>(null);
  const chart = useRef<EChartsType>(null);
  useEffect(() => {
    if (!box.current) return undefined;
    const created = (chart.current = init(box.current));
    const observer = new ResizeObserver(([{ contentRect }]) => {
      if (Math.abs(contentRect.width - created.getWidth()) >= 1) created.resize();
    });
    observer.observe(box.current);
    return () => {
      observer.disconnect();
      created.dispose();
    };
  }, [height]);
  useEffect(() => chart.current?.setOption({ ...COMMON, ...option }, true), [option, height]);
  return <div ref={box} className="canvas" style={{ height }} role="img" aria-label={`Chart: ${use(TitleContext)}`} />;
}
