export { CouponWallet } from './coupon-wallet.js';
export { CouponIssued } from './coupon.events.js';
export { Coupons } from './coupons.js';
export { CouponsModule } from './coupons.module.js';
