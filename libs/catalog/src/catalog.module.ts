import { Module } from '@nestjs/common';
import { DatabaseModule } from '@openrun/database';
import { catalogInvariants } from './catalog.audit.js';
import { CreateImportLock1798900320000 } from './import/create-import-lock.js';
import { ExportProducts } from './import/export-products.js';
import { ImportProducts } from './import/import-products.js';
import { ProductFilesController } from './import/product-files.controller.js';
import { LikesModule } from './likes/likes.module.js';
import { CreateCatalog1798900300000 } from './migrations/create-catalog.js';
import { NameIndex } from './name-index.js';
import { ProductSearch } from './product-search.js';
import { Product, ProductRating } from './product.entity.js';
import { ProductsController } from './products.controller.js';
import { Products } from './products.js';
import { Ratings } from './ratings.js';
import { ShopWindow } from './shop-window.js';
import { StaffProductsController } from './staff-products.controller.js';
import { StockMovement } from './stock-movement.entity.js';
import { ViewCounter } from './views/view-counter.js';

@Module({
  imports: [
    DatabaseModule.forFeature({
      entities: [Product, ProductRating, StockMovement],
      migrations: [CreateCatalog1798900300000, CreateImportLock1798900320000],
      invariants: catalogInvariants,
    }),
    LikesModule,
  ],
  controllers: [ProductsController, StaffProductsController, ProductFilesController],
  providers: [
    Ratings,
    Products,
    NameIndex,
    ProductSearch,
    ShopWindow,
    ViewCounter,
    ImportProducts,
    ExportProducts,
  ],
  exports: [Products, Ratings],
})
export class CatalogModule {}
