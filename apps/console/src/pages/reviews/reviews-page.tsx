import { useState, type ReactNode } from 'react';
import { api } from '../../api/client';
import { useList } from '../../api/queries';
import type { Schemas } from '../../api/types';
import { words } from '../../language';
import { terms } from '../../terms';
import { titles } from '../../titles';
import { Action } from '../../ui/action';
import { EntryList } from '../../ui/entry-list';
import { TextArea } from '../../ui/fields';
import { Segments, unlessAll, useChoice } from '../../ui/filters';
import { Card, Page } from '../../ui/page';
import { ProductLink } from '../products/product-link';
import { Comments } from './comments';
import { Byline, HideOrShow } from './moderation';

const t = words({
  stars: [(rating: number) => `${rating} out of 5`, (rating) => `5점 만점에 ${rating}점`],
  comments: ['Comments', '댓글'],
  reply: ['Reply', '답글'],
  replyText: ['Your reply, which everyone can read', '답글 (모든 고객에게 공개)'],
  shown: ['Shown', '표시 중'],
  hidden: ['Hidden', '숨김'],
  empty: ['No reviews.', '리뷰가 없습니다.'],
});

export function ReviewsPage(): ReactNode {
  const list = useChoice('list', { reviews: titles.reviews, comments: t.comments });
  const visibility = useChoice('hidden', { all: terms.all, false: t.shown, true: t.hidden });
  const hidden = unlessAll(visibility.value);
  return (
    <Page title={titles.reviews}>
      <div className="row">
        <Segments label={terms.type} choice={list} />
        <Segments label={terms.status} choice={visibility} />
      </div>
      <Card>{list.value === 'reviews' ? <Reviews hidden={hidden} /> : <Comments hidden={hidden} />}</Card>
    </Page>
  );
}

function Reviews({ hidden }: { hidden?: string }): ReactNode {
  return (
    <EntryList pages={useList('/v1/admin/reviews', { query: { hidden } })} empty={t.empty}>
      {(review) => <Review review={review} />}
    </EntryList>
  );
}

function Review({ review }: { review: Schemas['Review'] }): ReactNode {
  const [open, setOpen] = useState(false);
  const path = { id: review.id };
  return (
    <>
      <div className="row between">
        <div className="entry">
          <div className="row">
            <span className="stars" aria-hidden>
              {'★'.repeat(review.rating)}
              <span>{'★'.repeat(5 - review.rating)}</span>
            </span>
            <span className="unseen">{t.stars(review.rating)}</span>
            <ProductLink id={review.productId} />
            <Byline of={review} />
          </div>
          <p className="prose">{review.text}</p>
        </div>
        <div className="row">
          {review.commentCount > 0 && (
            <button
              type="button"
              className="button plain"
              aria-expanded={open}
              onClick={() => setOpen(!open)}
            >
              {t.comments} {review.commentCount}
            </button>
          )}
          {!review.hidden && (
            <Action
              label={t.reply}
              run={(entries, header) =>
                api
                  .POST('/v1/reviews/{id}/comments', {
                    params: { path, header },
                    body: { text: entries.text('text')! },
                  })
                  .then(() => setOpen(true))
              }
            >
              <TextArea name="text" label={t.replyText} />
            </Action>
          )}
          <HideOrShow
            hidden={review.hidden}
            set={(hidden) => api.PATCH('/v1/admin/reviews/{id}', { params: { path }, body: { hidden } })}
          />
        </div>
      </div>
      {open && (
        <div className="comments">
          <Comments reviewId={review.id} />
        </div>
      )}
    </>
  );
}
