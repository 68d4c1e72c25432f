import { Module } from '@nestjs/common';
import { DatabaseModule } from '@openrun/database';
import { Ratings } from '../ratings.js';
import { CreateLikes1798900310000 } from './create-likes.js';
import { Like } from './like.entity.js';
import { LikesController } from './likes.controller.js';
import { SetLikes } from './set-likes.js';

@Module({
  imports: [DatabaseModule.forFeature({ entities: [Like], migrations: [CreateLikes1798900310000] })],
  controllers: [LikesController],
  providers: [Ratings, SetLikes],
})
export class LikesModule {}
