import { Module } from '@nestjs/common';
import { DatabaseModule } from '@openrun/database';
import { Coupon } from './coupon.entity.js';
import { Coupons } from './coupons.js';
import { CreateCoupons1798900400000 } from './migrations/create-coupons.js';

@Module({
  imports: [DatabaseModule.forFeature({ entities: [Coupon], migrations: [CreateCoupons1798900400000] })],
  providers: [Coupons],
  exports: [Coupons],
})
export class CouponsModule {}
