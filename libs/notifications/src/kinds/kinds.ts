import { ChatRoomOpened, StaffReplied } from '@openrun/chat';
import { CouponIssued } from '@openrun/coupons';
import {
  ClaimCompleted,
  ClaimPickupBooked,
  ClaimReceived,
  ClaimRejected,
  ClaimRequested,
  ClaimWithdrawn,
  OrderDelivered,
  OrderShipped,
} from '@openrun/fulfilment';
import { OrderCancelled, OrderPaid } from '@openrun/orders';
import { RefundSucceeded } from '@openrun/payments';
import { ReviewCommented } from '@openrun/reviews';
import { defineKind, type NoticeKind } from './notice-kind.js';

const ORDER_KO = '상품: #{items}\n주문번호: #{orderId}';
const ORDER_EN = 'Items: #{items}\nOrder: #{orderId}';

export const BULK_TYPE = 'announcement';

/** A new kind of notice is one more entry here. */
export const KINDS: NoticeKind[] = [
  defineKind({
    type: 'order_paid',
    event: OrderPaid,
    keep: ['amount', 'currency'],
    variables: ({ amount, currency }, formats) => ({ amount: formats.money(amount, currency) }),
    ko: { title: '결제가 완료되었습니다', body: `결제 금액: #{amount}\n${ORDER_KO}` },
    en: { title: 'Your order is paid', body: `Paid: #{amount}\n${ORDER_EN}` },
  }),
  defineKind({
    type: 'order_cancelled',
    event: OrderCancelled,
    keep: ['items', 'whole', 'refundAmount', 'currency'],
    variables: ({ refundAmount, currency }, formats) => ({ amount: formats.money(refundAmount, currency) }),
    ko: { title: '주문하신 상품이 취소되었습니다', body: `환불 예정 금액: #{amount}\n${ORDER_KO}` },
    en: { title: 'Items in your order were cancelled', body: `To be refunded: #{amount}\n${ORDER_EN}` },
  }),
  defineKind({
    type: 'order_refunded',
    event: RefundSucceeded,
    keep: ['refundId', 'amount', 'currency'],
    variables: ({ amount, currency }, formats) => ({ amount: formats.money(amount, currency) }),
    ko: {
      title: '환불이 완료되었습니다',
      body: '결제 수단에 따라 입금까지 며칠이 걸릴 수 있습니다.\n\n환불 금액: #{amount}\n주문번호: #{orderId}',
    },
    en: {
      title: 'Your refund is on its way',
      body: 'It may take a few days to show on your statement.\n\nRefunded: #{amount}\nOrder: #{orderId}',
    },
  }),
  defineKind({
    type: 'order_shipped',
    event: OrderShipped,
    keep: ['items', 'shipmentId', 'carrier', 'trackingNumber'],
    variables: ({ carrier, trackingNumber }) => ({ carrier, trackingNumber }),
    ko: {
      title: '상품이 발송되었습니다',
      body: `택배사: #{carrier}\n운송장 번호: #{trackingNumber}\n${ORDER_KO}`,
    },
    en: {
      title: 'Your parcel has shipped',
      body: `Carrier: #{carrier}\nTracking number: #{trackingNumber}\n${ORDER_EN}`,
    },
  }),
  defineKind({
    type: 'order_delivered',
    event: OrderDelivered,
    keep: ['items', 'shipmentId'],
    ko: { title: '배송이 완료되었습니다', body: ORDER_KO },
    en: { title: 'Your parcel was delivered', body: ORDER_EN },
  }),
  defineKind({
    type: 'return_requested',
    event: ClaimRequested,
    to: ({ type, customerId }) => type === 'return' && customerId,
    keep: ['items', 'claimId'],
    ko: { title: '반품 신청이 접수되었습니다', body: ORDER_KO },
    en: { title: 'We have your return request', body: ORDER_EN },
  }),
  defineKind({
    type: 'pickup_booked',
    event: ClaimPickupBooked,
    keep: ['items', 'claimId', 'carrier', 'trackingNumber', 'date'],
    variables: ({ carrier, trackingNumber, date }, formats) => ({
      carrier,
      trackingNumber: formats.ifKnown(trackingNumber),
      date: formats.day(date),
    }),
    ko: {
      title: '상품 회수가 예약되었습니다',
      body: `방문 예정일: #{date}\n택배사: #{carrier}\n운송장 번호: #{trackingNumber}\n${ORDER_KO}`,
    },
    en: {
      title: 'Your pickup is booked',
      body: `Date: #{date}\nCarrier: #{carrier}\nTracking number: #{trackingNumber}\n${ORDER_EN}`,
    },
  }),
  defineKind({
    type: 'return_received',
    event: ClaimReceived,
    to: ({ type, customerId }) => type === 'return' && customerId,
    keep: ['items', 'claimId'],
    ko: { title: '반품하신 상품이 도착했습니다', body: ORDER_KO },
    en: { title: 'Your return has arrived', body: ORDER_EN },
  }),
  defineKind({
    type: 'return_completed',
    event: ClaimCompleted,
    to: ({ type, customerId }) => type === 'return' && customerId,
    keep: ['items', 'claimId', 'refundAmount', 'currency'],
    variables: ({ refundAmount, currency }, formats) => ({ amount: formats.money(refundAmount, currency) }),
    ko: { title: '반품이 완료되었습니다', body: `환불 예정 금액: #{amount}\n${ORDER_KO}` },
    en: { title: 'Your return is complete', body: `To be refunded: #{amount}\n${ORDER_EN}` },
  }),
  defineKind({
    type: 'exchange_withdrawn',
    event: ClaimWithdrawn,
    to: ({ type, customerId }) => type === 'exchange' && customerId,
    keep: ['items', 'claimId'],
    ko: { title: '교환 신청이 철회되었습니다', body: ORDER_KO },
    en: { title: 'Your exchange was withdrawn', body: ORDER_EN },
  }),
  defineKind({
    type: 'claim_rejected',
    event: ClaimRejected,
    keep: ['items', 'claimId'],
    ko: {
      title: '반품·교환 신청이 반려되었습니다',
      body: `사유는 주문 내역에서 확인해 주세요.\n\n${ORDER_KO}`,
    },
    en: {
      title: 'Your return or exchange was declined',
      body: `See your order for the reason.\n\n${ORDER_EN}`,
    },
  }),
  defineKind({
    type: 'coupon_issued',
    event: CouponIssued,
    keep: ['couponId', 'campaignName', 'expiresAt'],
    variables: ({ campaignName, expiresAt }, formats) => ({
      coupon: campaignName,
      expiry: formats.expiry(expiresAt),
    }),
    ko: { title: '신청하신 쿠폰이 발급되었습니다', body: '쿠폰: #{coupon}\n사용 기한: #{expiry}' },
    en: { title: 'Your coupon is here', body: 'Coupon: #{coupon}\nValid until: #{expiry}' },
  }),
  defineKind({
    type: 'chat_room_opened',
    event: ChatRoomOpened,
    keep: ['roomId'],
    ko: {
      title: '주문 채팅방이 열렸습니다',
      body: `주문에 관해 궁금한 점은 채팅으로 문의해 주세요.\n\n${ORDER_KO}`,
    },
    en: {
      title: 'Your order has a chat room',
      body: `Ask us anything about your order there.\n\n${ORDER_EN}`,
    },
  }),
  defineKind({
    type: 'staff_replied',
    event: StaffReplied,
    keep: ['roomId', 'messageId'],
    quiet: { per: 'roomId', minutes: 10, untilRead: true },
    ko: { title: '새 메시지가 도착했습니다', body: `주문 채팅방에서 확인해 주세요.\n\n${ORDER_KO}` },
    en: { title: 'You have a new message', body: `Read it in your order's chat room.\n\n${ORDER_EN}` },
  }),
  defineKind({
    type: 'review_commented',
    event: ReviewCommented,
    to: ({ authorId, commenterId }) => authorId !== commenterId && authorId,
    keep: ['reviewId', 'commentId', 'productId'],
    // Anyone can comment, and with a second account also read, so reading must not earn another paid message.
    quiet: { per: 'reviewId', minutes: 60, untilRead: false },
    ko: { title: '작성하신 리뷰에 댓글이 달렸습니다', body: '상품: #{product}' },
    en: { title: 'Someone commented on your review', body: 'Product: #{product}' },
  }),
  defineKind({
    type: BULK_TYPE,
    ko: { title: '#{title}', body: '고객님께 안내드립니다.\n\n#{text}' },
    en: { title: '#{title}', body: 'A message from the shop:\n\n#{text}' },
  }),
];

export const KIND_OF_TYPE = new Map(KINDS.map((kind) => [kind.type, kind]));

export const NOTICE_TYPES = [...KIND_OF_TYPE.keys()];
