import type { EventDefinition, ShopEvent } from '@openrun/database';
import {
  ClaimApproved,
  ClaimCompleted,
  ClaimPickupBooked,
  ClaimReceived,
  ClaimRejected,
  ClaimRequested,
  ClaimWithdrawn,
  OrderDelivered,
  OrderShipped,
} from '@openrun/fulfilment';
import { OrderCancelled, OrderExpired, OrderPaid, OrderPlaced } from '@openrun/orders';
import { RefundSucceeded } from '@openrun/payments';

export type Language = 'en' | 'ko';

export interface OfOrder {
  orderId: string;
  customerId: string;
}

interface Step {
  event: EventDefinition;
  /** The fields of the event that its message keeps. */
  keeps: string[];
  says(detail: object): Record<Language, string>;
}

function step<Data extends OfOrder, Kept extends keyof Data & string>(
  event: EventDefinition<Data>,
  keeps: Kept[],
  says: (detail: Pick<Data, Kept>) => Record<Language, string>,
): Step {
  return { event, keeps, says };
}

const CLAIM = { return: '반품', exchange: '교환' };

const STEPS = [
  step(OrderPlaced, [], () => ({ en: 'Your order was placed.', ko: '주문이 접수되었습니다.' })),
  step(OrderPaid, ['amount', 'currency'], () => ({
    en: 'Your order is paid.',
    ko: '결제가 완료되었습니다.',
  })),
  step(OrderCancelled, ['whole', 'refundAmount', 'currency'], ({ whole }) =>
    whole
      ? { en: 'Your order was cancelled.', ko: '주문이 취소되었습니다.' }
      : { en: 'Part of your order was cancelled.', ko: '주문의 일부가 취소되었습니다.' },
  ),
  step(OrderExpired, [], () => ({
    en: 'Your order was not paid in time and has expired.',
    ko: '결제 기한이 지나 주문이 만료되었습니다.',
  })),
  step(RefundSucceeded, ['amount', 'currency'], () => ({
    en: 'Your refund was sent.',
    ko: '환불이 완료되었습니다.',
  })),
  step(OrderShipped, ['shipmentId', 'carrier', 'trackingNumber'], ({ carrier, trackingNumber }) => ({
    en: `A parcel is on its way: ${carrier} ${trackingNumber}`,
    ko: `상품이 발송되었습니다: ${carrier} ${trackingNumber}`,
  })),
  step(OrderDelivered, ['shipmentId'], () => ({
    en: 'A parcel was delivered.',
    ko: '배송이 완료되었습니다.',
  })),
  step(ClaimRequested, ['claimId', 'type'], ({ type }) => ({
    en: `Your ${type} was requested.`,
    ko: `${CLAIM[type]} 신청이 접수되었습니다.`,
  })),
  step(ClaimApproved, ['claimId', 'type'], ({ type }) => ({
    en: `Your ${type} was approved.`,
    ko: `${CLAIM[type]} 신청이 승인되었습니다.`,
  })),
  step(ClaimRejected, ['claimId', 'type'], ({ type }) => ({
    en: `Your ${type} was rejected.`,
    ko: `${CLAIM[type]} 신청이 거절되었습니다.`,
  })),
  step(ClaimWithdrawn, ['claimId', 'type'], ({ type }) => ({
    en: `Your ${type} was withdrawn.`,
    ko: `${CLAIM[type]} 신청이 철회되었습니다.`,
  })),
  step(ClaimPickupBooked, ['claimId', 'type', 'carrier', 'date'], ({ type, carrier }) => ({
    en: `A pickup is booked for your ${type}: ${carrier}`,
    ko: `${CLAIM[type]} 수거가 예약되었습니다: ${carrier}`,
  })),
  step(ClaimReceived, ['claimId', 'type'], ({ type }) => ({
    en: `The items of your ${type} arrived at the shop.`,
    ko: `${CLAIM[type]} 상품이 입고되었습니다.`,
  })),
  step(ClaimCompleted, ['claimId', 'type'], ({ type }) => ({
    en: `Your ${type} is complete.`,
    ko: `${CLAIM[type]}이 완료되었습니다.`,
  })),
];

const byType = new Map(STEPS.map((known) => [known.event.type, known]));

export const STEP_EVENTS = STEPS.map(({ event }) => event);

export function detailOf({ definition, data }: ShopEvent<OfOrder>): Record<string, unknown> {
  const { keeps } = byType.get(definition.type)!;
  return Object.fromEntries(keeps.map((field) => [field, data[field as keyof OfOrder]]));
}

export function describeStep(type: string, detail: object, language: Language): string {
  return byType.get(type)!.says(detail)[language];
}
