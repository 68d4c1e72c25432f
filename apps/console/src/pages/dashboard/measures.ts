import { compact, compactMoney, count, money } from '../../format';
import { words } from '../../language';

export const MEASURES = words({
  revenue: ['Revenue', '매출'],
  ordersPlaced: ['Orders', '주문'],
  unitsPaid: ['Units sold', '판매 수량'],
  views: ['Views', '조회'],
  likes: ['Likes', '좋아요'],
});

export type Measure = keyof typeof MEASURES;

export function inFull(measure: Measure, value: number): string {
  return measure === 'revenue' ? money(value) : count(value);
}

export function inBrief(measure: Measure, value: number): string {
  return measure === 'revenue' ? compactMoney(value) : compact(value);
}
