import { Injectable } from '@nestjs/common';
import { newId, Transactions, type Outcome, type Transaction } from '@openrun/database';
import { IdempotencyKeys, notFound, Problem, type Caller, type IdempotentRequest } from '@openrun/http';
import type { Traced } from '@openrun/telemetry';
import { Comment, Review } from './review.entities.js';
import { ReviewCommented } from './review.events.js';

interface PostComment extends Traced {
  reviewId: string;
  caller: Caller;
  text: string;
  request: IdempotentRequest | undefined;
}

/** A crowd under one review shares a transaction, instead of filling the pool with waits for its lock. */
@Injectable()
export class PostComments {
  private readonly group = this.transactions.group<PostComment, Comment>('comment', postAll);

  constructor(private readonly transactions: Transactions) {}

  post(command: PostComment): Promise<Comment> {
    return this.group.submit(command);
  }
}

async function postAll(tx: Transaction, commands: PostComment[]): Promise<Outcome<Comment>[]> {
  const reviews = await tx.lock(
    Review,
    commands.map(({ reviewId }) => reviewId),
  );
  const keys = await IdempotencyKeys.load(
    tx,
    commands.flatMap(({ request }) => request ?? []),
  );
  const posted: Comment[] = [];
  const repeatedIds: string[] = [];

  const decisions = commands.map((command): string | Problem => {
    const { reviewId, caller, text, request } = command;
    const earlier = request && keys.recall(request);
    if (typeof earlier === 'string') repeatedIds.push(earlier);
    if (earlier) return earlier;
    const review = reviews.get(reviewId);
    if (review?.status !== 'published') return notFound('review');

    const id = newId();
    const { productId, authorId } = review;
    const authorRole = caller.id === authorId ? 'reviewer' : caller.role;
    posted.push({
      id,
      reviewId,
      authorId: caller.id,
      authorRole,
      text,
      hidden: false,
      createdAt: new Date(),
    });
    review.commentCount += 1;
    if (request) keys.remember(request, id);
    // The notice hangs on this outbox row. An AFTER_COMMIT listener would lose it in a crash.
    tx.publish(
      ReviewCommented,
      { reviewId, commentId: id, productId, authorId, commenterId: caller.id },
      command,
    );
    return id;
  });

  await tx.insert(Comment, posted);
  await tx.upsert(
    Review,
    [...new Set(posted.map(({ reviewId }) => reviews.get(reviewId)!))],
    ['commentCount'],
  );
  await keys.save();

  const comments = [...posted, ...(await tx.find(Comment, repeatedIds))];
  const byId = new Map(comments.map((comment) => [comment.id, comment]));
  return decisions.map((decision) =>
    decision instanceof Problem ? decision : (byId.get(decision) ?? notFound('comment')),
  );
}
