import { Injectable, type OnModuleDestroy } from '@nestjs/common';
import { log } from '@openrun/telemetry';
import { isUnavailable } from './errors.js';
import { ServedRoles, type Role } from './roles.js';
import { runDetached } from './work-context.js';

/** Resolves to true when there is more to do at once. */
type Step = () => Promise<boolean | void>;

/** Background work that never overlaps itself. Wake it from an `@Interval`, an `@AfterCommit` listener, or both. */
export class Routine {
  private running: Promise<void> | undefined;
  private wanted = false;
  private failing = false;

  constructor(
    private readonly role: Role,
    private readonly name: string,
    private readonly step: Step,
    private enabled: boolean,
  ) {}

  /** A wake during a step is remembered, since that step may have looked too early. */
  wake(): void {
    if (!this.enabled) return;
    this.wanted = true;
    this.running ??= runDetached(this.role, () => this.run());
  }

  /** Waits for the current step, and starts no other. */
  async stop(): Promise<void> {
    this.enabled = false;
    await this.running;
  }

  private async run(): Promise<void> {
    await Promise.resolve();
    try {
      while (this.wanted && this.enabled) {
        this.wanted = false;
        if (await this.step()) this.wanted = true;
        this.failing = false;
      }
    } catch (error) {
      if (!isUnavailable(error)) log.error({ err: error, routine: this.name }, 'Background work failed');
      else if (!this.failing)
        log.warn({ err: error, routine: this.name }, 'Background work is waiting out an outage');
      this.failing = true;
    }
    this.running = undefined;
  }
}

@Injectable()
export class Routines implements OnModuleDestroy {
  private readonly all: Routine[] = [];

  constructor(private readonly roles: ServedRoles) {}

  /** The routine runs on the role's pool, and only in a process that plays the role. Shutdown waits for it. */
  create(role: Role, name: string, step: Step): Routine {
    const routine = new Routine(role, name, step, this.roles.has(role));
    this.all.push(routine);
    return routine;
  }

  async onModuleDestroy(): Promise<void> {
    await Promise.all(this.all.map((routine) => routine.stop()));
  }
}
