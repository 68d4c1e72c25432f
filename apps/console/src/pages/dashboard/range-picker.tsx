import type { ReactNode } from 'react';
import { words } from '../../language';
import { DayRange, Segments } from '../../ui/filters';
import { useRange } from './range';

const t = words({ range: ['Range', '기간'] });

export function RangePicker(): ReactNode {
  const [{ preset }, choice] = useRange();
  return (
    <>
      {preset === 'custom' && <DayRange />}
      <Segments label={t.range} choice={choice} />
    </>
  );
}
