export { ReviewCommented } from './review.events.js';
export { ReviewsModule } from './reviews.module.js';
