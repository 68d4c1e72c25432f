const KEY = 'openrun.theme';
const root = document.documentElement;
const system = matchMedia('(prefers-color-scheme: dark)');

root.style.colorScheme = localStorage.getItem(KEY) ?? '';

/** Switching to the system's theme goes back to following the system. */
export function switchTheme(): void {
  root.style.colorScheme = root.style.colorScheme ? '' : system.matches ? 'light' : 'dark';
  localStorage.setItem(KEY, root.style.colorScheme);
}
