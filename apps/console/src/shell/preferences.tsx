import { Contrast, Languages } from 'lucide-react';
import type { ReactNode } from 'react';
import { language, switchLanguage, words } from '../language';
import { switchTheme } from './theme';

const t = words({
  otherLanguage: ['한국어', 'English'],
  theme: ['Light or dark', '밝은 화면 또는 어두운 화면'],
});

export function Preferences(): ReactNode {
  return (
    <>
      <button
        type="button"
        className="button plain"
        lang={language === 'ko' ? 'en' : 'ko'}
        onClick={switchLanguage}
      >
        <Languages />
        {t.otherLanguage}
      </button>
      <button
        type="button"
        className="button icon"
        aria-label={t.theme}
        title={t.theme}
        onClick={switchTheme}
      >
        <Contrast />
      </button>
    </>
  );
}
