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
