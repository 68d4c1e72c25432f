import { Component, type ReactNode } from 'react';
import { words } from '../language';
import { Notice } from '../ui/notice';

const t = words({
  title: ['This page could not be shown.', '페이지를 표시하지 못했습니다.'],
  advice: [
    'The server may have been upgraded. Load the page again.',
    '서버가 업데이트되었을 수 있습니다. 페이지를 새로 고치세요.',
  ],
});

/** Keeps the menu working when a page throws. React has no hook for this. */
export class Crash extends Component<{ children: ReactNode }, { crashed: boolean }> {
  override state = { crashed: false };

  static getDerivedStateFromError(): { crashed: boolean } {
    return { crashed: true };
  }

  override render(): ReactNode {
    return this.state.crashed ? (
      <Notice tone="bad" title={t.title}>
        {t.advice}
      </Notice>
    ) : (
      this.props.children
    );
  }
}
