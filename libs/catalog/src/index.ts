export { CatalogModule } from './catalog.module.js';
export { isOnSale, Product, type ProductRating } from './product.entity.js';
export { Products } from './products.js';
export { Ratings } from './ratings.js';
export { Shelf } from './shelf.js';
export type { MovementCause } from './stock-movement.entity.js';
export { ProductLiked, ProductUnliked } from './likes/like.events.js';
export { ProductViewed } from './views/view.events.js';
