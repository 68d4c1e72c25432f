/** Runs one slow step of starting up, and may show `label` meanwhile. Steps can overlap. */
export type Progress = <T>(label: string, work: () => Promise<T>) => Promise<T>;

export const silently: Progress = (_label, work) => work();
