export const CLAIM_TYPES = ['return', 'exchange'] as const;
export type ClaimType = (typeof CLAIM_TYPES)[number];

export const CLAIM_STATUSES = [
  'requested',
  'approved',
  'pickup_booked',
  'received',
  'completed',
  'rejected',
  'withdrawn',
] as const;
export type ClaimStatus = (typeof CLAIM_STATUSES)[number];

export const CLAIM_STEPS = [
  'approve',
  'book-pickup',
  'receive',
  'ship-replacement',
  'reject',
  'withdraw',
] as const;
export type ClaimStep = (typeof CLAIM_STEPS)[number];

interface Transition {
  from: ClaimStatus[];
  /** A type that is left out never takes this step. */
  to: Partial<Record<ClaimType, ClaimStatus>>;
  /** Completes "it cannot …". */
  phrase: string;
}

const AWAITING_GOODS: ClaimStatus[] = ['approved', 'pickup_booked'];
const BEFORE_ARRIVAL: ClaimStatus[] = ['requested', ...AWAITING_GOODS];

const both = (status: ClaimStatus): Transition['to'] => ({ return: status, exchange: status });

export const TRANSITIONS: Record<ClaimStep, Transition> = {
  approve: { from: ['requested'], to: both('approved'), phrase: 'be approved' },
  'book-pickup': { from: AWAITING_GOODS, to: both('pickup_booked'), phrase: 'have a pickup booked' },
  // Once the goods are back a return has nothing left to wait for.
  receive: { from: AWAITING_GOODS, to: { return: 'completed', exchange: 'received' }, phrase: 'be received' },
  'ship-replacement': {
    from: ['received'],
    to: { exchange: 'completed' },
    phrase: 'have a replacement shipped',
  },
  reject: { from: BEFORE_ARRIVAL, to: both('rejected'), phrase: 'be rejected' },
  withdraw: { from: BEFORE_ARRIVAL, to: both('withdrawn'), phrase: 'be withdrawn' },
};

/** Somebody still has to act. */
export const OPEN: ClaimStatus[] = [...BEFORE_ARRIVAL, 'received'];

/** The customer kept the units, and may claim them again. */
export const DROPPED: ClaimStatus[] = ['rejected', 'withdrawn'];

interface ClaimState {
  type: ClaimType;
  status: ClaimStatus;
}

export function nextSteps({ type, status }: ClaimState): ClaimStep[] {
  return CLAIM_STEPS.filter((step) => TRANSITIONS[step].from.includes(status) && TRANSITIONS[step].to[type]);
}

/** Whether replacement units are off the shelf for it: held, or shipped already. */
export function takesReplacement({ type, status }: ClaimState): boolean {
  return type === 'exchange' && status !== 'requested' && !DROPPED.includes(status);
}
