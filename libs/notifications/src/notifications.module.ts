import { Module } from '@nestjs/common';
import { DatabaseModule } from '@openrun/database';
import { IdentityModule, IdentitySettings } from '@openrun/identity';
import { OrdersModule } from '@openrun/orders';
import { BulkNotice } from './bulk/bulk-notice.entity.js';
import { BulkNoticesController } from './bulk/bulk-notices.controller.js';
import { BulkNotices } from './bulk/bulk-notices.js';
import { PostBulkNotice } from './bulk/post-bulk-notice.js';
import { AlimtalkChannel } from './channels/alimtalk-channel.js';
import { Channels } from './channels/channels.js';
import { EmailChannel } from './channels/email-channel.js';
import { SolapiApi } from './channels/solapi-api.js';
import { SolapiSettings } from './channels/solapi.settings.js';
import { ForgetNotices } from './forget-notices.js';
import { HistoryController } from './history/history.controller.js';
import { NoticeHistory } from './history/notice-history.js';
import { ResendNotice } from './history/resend-notice.js';
import { InboxController } from './inbox/inbox.controller.js';
import { Inboxes } from './inbox/inboxes.js';
import { RenderNotices } from './kinds/render-notices.js';
import { CreateNotifications1798901000000 } from './migrations/create-notifications.js';
import { Delivery, Notice } from './notice.entities.js';
import { noticeInvariants } from './notifications.audit.js';
import { NotificationSettings } from './notifications.settings.js';
import { NotifyCustomers } from './notify-customers.js';
import { PostNotices } from './post-notices.js';
import { DeliveryQueue } from './sending/delivery-queue.js';
import { Lanes } from './sending/lanes.js';
import { RecordVerdicts } from './sending/record-verdicts.js';
import { SendNotices } from './sending/send-notices.js';

@Module({
  imports: [
    DatabaseModule.forFeature({
      entities: [Notice, Delivery, BulkNotice],
      migrations: [CreateNotifications1798901000000],
      invariants: noticeInvariants,
    }),
    IdentityModule,
    OrdersModule,
  ],
  controllers: [InboxController, HistoryController, BulkNoticesController, NotifyCustomers],
  providers: [
    IdentitySettings,
    NotificationSettings,
    SolapiSettings,
    SolapiApi,
    AlimtalkChannel,
    EmailChannel,
    Channels,
    Lanes,
    DeliveryQueue,
    PostNotices,
    RenderNotices,
    RecordVerdicts,
    SendNotices,
    Inboxes,
    NoticeHistory,
    ResendNotice,
    BulkNotices,
    PostBulkNotice,
    ForgetNotices,
  ],
})
export class NotificationsModule {}
