import { parseAmount } from '../amounts';
import { fromWallClock } from '../clock';
import { shop } from '../shop';

/** A submitted form's values in the API's terms. A field that was left empty is undefined. */
export class Entries {
  private readonly data: FormData;

  constructor(form: HTMLFormElement) {
    this.data = new FormData(form);
  }

  text(name: string): string | undefined {
    return this.all(name)[0]?.trim() || undefined;
  }

  all(name: string): string[] {
    return this.data.getAll(name).filter((value) => typeof value === 'string');
  }

  file(name: string): File {
    return this.data.get(name) as File;
  }

  checked(name: string): boolean {
    return this.data.has(name);
  }

  number(name: string): number | undefined {
    return this.read(name, Number);
  }

  money(name: string): number | undefined {
    return this.read(name, (typed) => parseAmount(typed, shop.currencyDigits));
  }

  time(name: string): string | undefined {
    return this.read(name, fromWallClock);
  }

  private read<Value>(name: string, parse: (typed: string) => Value): Value | undefined {
    const typed = this.text(name);
    return typed === undefined ? undefined : parse(typed);
  }
}
