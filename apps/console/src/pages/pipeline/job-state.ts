import type { Item } from '../../api/types';
import { words } from '../../language';
import { statusBadge } from '../../ui/values';

export const JOB_STATES = words<Record<Item<'/v1/admin/failures'>['state'], string>>({
  PENDING: ['Waiting', '대기'],
  PROCESSING: ['Running', '실행 중'],
  SENT: ['Succeeded', '성공'],
  FAILED: ['Retrying', '재시도 중'],
  DEAD_LETTER: ['Dead letter', '데드 레터'],
  DISCARDED: ['Discarded', '폐기됨'],
});

export const JobState = statusBadge(JOB_STATES, {
  PENDING: 'info',
  PROCESSING: 'info',
  SENT: 'good',
  FAILED: 'warn',
  DEAD_LETTER: 'bad',
  DISCARDED: 'neutral',
});
