import type { ReactNode } from 'react';
import { api } from '../../api/client';
import { useList } from '../../api/queries';
import { words } from '../../language';
import { terms } from '../../terms';
import { EntryList } from '../../ui/entry-list';
import { Byline, HideOrShow } from './moderation';

const t = words({ empty: ['No comments.', '댓글이 없습니다.'] });

/** One review's comments, or the whole shop's. */
export function Comments({ reviewId, hidden }: { reviewId?: string; hidden?: string }): ReactNode {
  const pages = useList('/v1/admin/review-comments', { query: { reviewId, hidden } });
  return (
    <EntryList pages={pages} empty={t.empty}>
      {(comment) => (
        <div className="row between">
          <div className="entry">
            <p className="prose">{comment.text}</p>
            <div className="row">
              <Byline
                of={comment.authorRole === 'staff' ? { ...comment, authorName: terms.staff } : comment}
              />
            </div>
          </div>
          <HideOrShow
            hidden={comment.hidden}
            set={(hide) =>
              api.PATCH('/v1/admin/review-comments/{id}', {
                params: { path: { id: comment.id } },
                body: { hidden: hide },
              })
            }
          />
        </div>
      )}
    </EntryList>
  );
}
