import { Controller, Get } from '@nestjs/common';
import { Route } from '@openrun/http';
import { ShopSettings } from '@openrun/settings';
import { z } from 'zod';
import { Quotes } from './quotes.js';

const shopSchema = z.object({
  currency: z.string(),
  timeZone: z.string(),
  shippingFee: z.int(),
  freeShippingFrom: z.int().nullable(),
});

@Controller('v1/shop')
export class ShopController {
  constructor(
    private readonly quotes: Quotes,
    private readonly settings: ShopSettings,
  ) {}

  @Get()
  @Route("The shop's currency, time zone and shipping terms", { public: true, returns: shopSchema })
  get(): z.output<typeof shopSchema> {
    return { ...this.quotes.terms, timeZone: this.settings.SHOP_TIME_ZONE };
  }
}
