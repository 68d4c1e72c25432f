export {
  ClaimApproved,
  ClaimCompleted,
  ClaimPickupBooked,
  ClaimReceived,
  ClaimRejected,
  ClaimRequested,
  ClaimWithdrawn,
  OrderDelivered,
  OrderShipped,
} from './fulfilment.events.js';
export { FulfilmentModule } from './fulfilment.module.js';
export { ImportTracking } from './import/import-tracking.js';
export { trackingImportQuery, type TrackingImportReport } from './import/tracking-file.js';
