import { words } from './language';

export const titles = words({
  dashboard: ['Dashboard', '대시보드'],
  orders: ['Orders', '주문'],
  claims: ['Claims', '반품·교환'],
  products: ['Products', '상품'],
  coupons: ['Coupons', '쿠폰'],
  chat: ['Chat', '채팅'],
  reviews: ['Reviews', '리뷰'],
  notices: ['Notices', '알림'],
  pipeline: ['Pipeline', '파이프라인'],
  failures: ['Failures', '실패한 작업'],
  webhooks: ['Webhooks', '웹훅'],
  audit: ['Audit', '정합성 검사'],
});
