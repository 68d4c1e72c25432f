export { ChatRoomOpened, CustomerWrote, StaffReplied } from './chat.events.js';
export { ChatModule } from './chat.module.js';
