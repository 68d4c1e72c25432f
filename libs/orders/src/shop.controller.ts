import { Controller, Get } from '@nestjs/common';
import { Route } from '@openrun/http';
import { currencyDigits, ShopSettings } from '@openrun/settings';
import { z } from 'zod';
import { Quotes } from './quotes.js';

const shopSchema = z.object({
  currency: z.string(),
  currencyDigits: z.int().describe('Decimals in an amount: 0 for KRW, and 2 for USD, where 1250 is $12.50.'),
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
    const { CURRENCY: currency, SHOP_TIME_ZONE: timeZone } = this.settings;
    return { ...this.quotes.terms, currencyDigits: currencyDigits(currency), timeZone };
  }
}
