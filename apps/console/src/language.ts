const KEY = 'openrun.language';

export const language = (localStorage.getItem(KEY) ?? navigator.language).startsWith('ko') ? 'ko' : 'en';
document.documentElement.lang = language;

/** Picks this language's side of each pair. The type refuses a text that lacks either. */
export function words<Words>(pairs: {
  [Key in keyof Words]: [english: Words[Key], korean: NoInfer<Words[Key]>];
}): Words {
  const entries = Object.entries<[unknown, unknown]>(pairs);
  return Object.fromEntries(entries.map(([key, [en, ko]]) => [key, language === 'ko' ? ko : en])) as Words;
}

/** Words are picked as modules load, so this loads the page again. */
export function switchLanguage(): void {
  localStorage.setItem(KEY, language === 'ko' ? 'en' : 'ko');
  location.reload();
}
